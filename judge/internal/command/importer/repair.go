package importer

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// flatten moves the files out of a folder that has only documents beside it.
func (u *unpacker) flatten(t tree) tree {
	lifted := ""
	for {
		folder := onlyFolder(t.paths())
		// A Python package is imported by its folder's name.
		if folder == "" || t.has(folder+"__init__.py") && !t.has(folder+"main.py") {
			break
		}
		flat, tops := tree{}, map[string]bool{}
		for name, f := range t {
			if inside, ok := strings.CutPrefix(name, folder); ok {
				flat[inside], tops[top(inside)] = f, true
			}
		}
		for name, f := range t {
			if strings.HasPrefix(name, folder) {
				continue
			}
			for tops[top(name)] || name != top(name) && flat.has(top(name)) || flat.has(name) {
				name = "outer-" + name
			}
			flat[name] = f
		}
		t, lifted = flat, lifted+folder
	}
	if lifted != "" {
		u.note("moved files up from %s", clip(lifted))
	}
	return t
}

// onlyFolder is the folder, with its slash, that holds all but documents, or is empty.
func onlyFolder(paths []string) (folder string) {
	for _, name := range paths {
		if isDocument(name) && path.Base(name) != "CMakeLists.txt" {
			continue
		}
		if name == top(name) || folder != "" && folder != top(name)+"/" {
			return ""
		}
		folder = top(name) + "/"
	}
	return folder
}

func top(path string) string {
	first, _, _ := strings.Cut(path, "/")
	return first
}

func isProgram(data []byte) bool {
	return slices.ContainsFunc([]string{"#!", "\ufeff#!", "\x7fELF", "\xcf\xfa\xed\xfe"}, func(start string) bool { return bytes.HasPrefix(data, []byte(start)) })
}

var needsLineFeeds = regexp.MustCompile(`(?i)\.(sh|mk)$|(^|/)(gnu)?makefile$`).MatchString

// repair undoes what Windows and zip do to scripts and programs.
func (u *unpacker) repair(t tree) {
	for _, name := range t.paths() {
		f := t[name]
		vendored := slices.Contains(strings.Split(name, "/"), vendorName)
		plain := bytes.TrimPrefix(f.data, []byte("\ufeff"))
		// A script with a zero byte carries a binary payload.
		if (bytes.HasPrefix(plain, []byte("#!")) || needsLineFeeds(name)) && bytes.IndexByte(plain, 0) < 0 && !vendored {
			plain = bytes.ReplaceAll(plain, []byte("\r\n"), []byte("\n"))
			if len(plain) != len(f.data) {
				f.data = plain
				u.note("gave %s Unix line ends", clip(name))
			}
		}
		if isProgram(f.data) && !f.executable && (!isSource(name) || needsLineFeeds(name)) {
			u.note("made %s executable", clip(name))
		}
		// Not from the bit alone, so that a zip and its unpacked folder give the same bot.
		f.executable = isProgram(f.data) || path.Ext(name) == ".sh" || f.executable && path.Ext(name) == ""
		t[name] = f
	}
}

var uploadNumber = regexp.MustCompile(`-(?:\d{1,2}|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})((\.tar)?\.\w+|)$`)

// unnumber undoes Canvas's renaming of a main.py that is sent again to main-2.py.
// A download has one attempt, so two files that would get one name keep their own.
func (u *unpacker) unnumber(uploads []upload) []upload {
	var code []byte
	for _, up := range uploads {
		if isSource(up.path) || needsLineFeeds(up.path) {
			data, _ := up.read(1 << 20) // unpack reports errors
			code = append(code, data...)
		}
		if len(code) > 16<<20 {
			break
		}
	}
	mentioned := func(name string) bool { return bytes.Contains(code, []byte(name)) }
	plain := func(up upload) string { return uploadNumber.ReplaceAllString(up.path, "$1") }
	claims := map[string]int{}
	for _, up := range uploads {
		claims[plain(up)]++
	}
	uploads = slices.Clone(uploads)
	for i, up := range uploads {
		name, stem := plain(up), strings.TrimSuffix(up.path, path.Ext(up.path))
		isCode := isSource(name) || isArchive(name) || slices.Contains(buildFiles, name)
		isUsed := mentioned(up.path) || mentioned(stem+`"`) || mentioned(stem+"'")
		if name != up.path && claims[name] == 1 && !isUsed && (isCode || mentioned(name)) {
			u.note("took %s as %s", clip(up.path), clip(name))
			uploads[i].path = name
		}
	}
	return uploads
}

var buildFiles = []string{"Makefile", "run", "go.mod", "Cargo.toml", "package.json", "requirements.txt"}
