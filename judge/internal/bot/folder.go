package bot

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/textfile"
)

// MaxBots bounds the bots of an arena, and so the entries of a drop folder.
const MaxBots = 10_000

// entryPoints are the files that make a folder one bot, the preferred first.
var entryPoints = []string{"run", "main.py"}

// Candidates lists what may be a bot in a drop folder, in order of name.
func Candidates(folder string) ([]string, error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, fmt.Errorf("it can't be read: %w", textfile.Cause(err))
	}
	defer dir.Close()
	names, err := dir.Readdirnames(MaxBots + 1)
	if err != nil && err != io.EOF {
		return nil, fmt.Errorf("it can't be read: %w", textfile.Cause(err))
	}
	if len(names) > MaxBots {
		return nil, fmt.Errorf("it holds more than %s entries: keep only bots in it", text.Number(MaxBots))
	}
	slices.Sort(names)
	var paths []string
	for _, name := range names {
		if path := filepath.Join(folder, name); !clutter(name) && !isDocument(path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func clutter(name string) bool {
	word, _, _ := strings.Cut(name, ".")
	return word == "" || strings.EqualFold(word, "readme") || name == "__MACOSX" || name == "__pycache__" || name == "__init__.py"
}

var documents = strings.Fields(`.pdf .txt .md .rtf .tex .doc .docx .odt .pages .ppt .pptx .odp .xls .xlsx .ods .csv .html .htm .png .jpg .jpeg .gif .svg`)

func isDocument(path string) bool {
	return slices.Contains(documents, extension(path)) && isFile(path) && !PlaysAsItIs(path)
}

// HasEntryPoint reports whether folder could be one bot.
func HasEntryPoint(folder string) bool {
	return slices.ContainsFunc(entryPoints, func(name string) bool { return isFile(filepath.Join(folder, name)) })
}

// SeveralBots reports whether more than one of paths looks like a whole bot,
// rather than a part of one or a script that starts one.
func SeveralBots(paths []string) bool {
	whole := 0
	for _, path := range paths {
		content, _ := head(path, sourceSample) // a folder has none
		script := extension(path) == ".py" || bytes.HasPrefix(content, []byte("#!"))
		if HasEntryPoint(path) || systemOf(content) != "" && executable(path) && extension(path) != ".so" ||
			script && (saysReady(content) || isCoursePlayer(content)) {
			whole++
		}
	}
	return whole > 1
}

// PlaysAsItIs reports whether path is a program, a .py or .jar file, or a folder
// with an entry point. Arenas rely on how these are read, so they outrank other sources.
func PlaysAsItIs(path string) bool {
	_, unfit := checkProgram(path)
	return unfit == nil || HasEntryPoint(path) || isFile(path) && (extension(path) == ".py" || extension(path) == ".jar")
}

// IsProject reports whether a folder is laid out as the sources of one bot.
func IsProject(folder string) bool {
	if isMarkedForBots(folder) {
		return false
	}
	e, err := EntryOf(folder)
	if err != nil {
		return false
	}
	if filepath.Dir(e.Project) == folder {
		return true
	}
	if len(slices.DeleteFunc(wholeBots(folder), isProgram)) > 1 { // one team's main.c must not turn the class into one bot
		return false
	}
	inside := strings.ToLower(relative(folder, e.File))
	if source, _ := head(e.File, sourceSample); e.Language == langJava {
		if pkg, _, _ := javaNames(source); strings.EqualFold(pkg, strings.ReplaceAll(filepath.Dir(inside), "/", ".")) {
			return true
		}
	}
	return strings.HasPrefix(inside, "src/") || stem(inside) == "main" || stem(inside) == "index"
}

// HasRoster reports whether a folder holds a class's roster.
func HasRoster(folder string) bool { return isFile(filepath.Join(folder, "roster.csv")) }

func isMarkedForBots(folder string) bool {
	return filepath.Base(folder) == "bots" || HasRoster(folder)
}

// HoldsBots reports whether a path that a command was given is a folder of bots, and not one bot.
func (r *Resolver) HoldsBots(path string) bool {
	switch {
	case !isFolder(path):
		return false
	case slices.Contains(r.Private, path), HasRoster(path):
		return true
	case HasEntryPoint(path), IsProject(path):
		return false
	}
	return isMarkedForBots(path) || len(wholeBots(path)) > 1
}

// wholeBots lists what in a folder looks like a bot by itself, in any language.
func wholeBots(folder string) []string {
	inside, _ := Candidates(folder) // launching it says why it can't be read
	return slices.DeleteFunc(inside, func(path string) bool {
		e, err := EntryOf(path)
		source, _ := head(e.File, sourceSample)
		return err != nil || isTest(strings.ToLower(relative(folder, e.File))) ||
			!(HasEntryPoint(path) || isProgram(path) || e.Project != "" || saysReady(source) || isCoursePlayer(source) || e.Built() && mains[e.Language].Match(source))
	})
}

// ErrFolderOfBots is the error of a folder of bots where one bot is wanted.
var ErrFolderOfBots = errors.New("this is a folder of bots")

// checkSingle refuses a folder of bots where one bot is wanted.
func (r *Resolver) checkSingle(path string) error {
	if !r.HoldsBots(path) {
		return nil
	}
	inside, _ := Candidates(path)
	if len(inside) == 0 {
		return fmt.Errorf("%w, and it has none: put one in, and name that", ErrFolderOfBots)
	}
	example := max(0, slices.IndexFunc(inside, func(path string) bool { return r.Inspect(&setup.Bot{Path: path}) == nil }))
	return fmt.Errorf("%w: name one of them, like %s (a folder that is one bot holds main.py, run or another main file)", ErrFolderOfBots, text.Line(short(inside[example])))
}

// checkSubmission refuses a stranger's bot that starts from a link: it could
// play a neighbour's code, or have any of the teacher's files opened to it.
func checkSubmission(path, entry string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return errLink
	}
	if !paths.Within(paths.Real(entry), path) {
		return fmt.Errorf("its %s is a link that leads out of its folder: put the file itself there", filepath.Base(entry))
	}
	return nil
}
