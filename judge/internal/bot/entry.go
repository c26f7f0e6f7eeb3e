package bot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"botarena/judge/internal/text"
)

// An Entry is where a bot starts. Its paths begin with the path that was asked about.
type Entry struct {
	// File is the program or script, or the source that holds main.
	File string
	// Project is the Makefile, go.mod or Cargo.toml that builds it, if any.
	Project string
	// Language is "" for an executable file.
	Language string
}

const (
	langC        = "C"
	langCPP      = "C++"
	langGo       = "Go"
	langRust     = "Rust"
	langJava     = "Java"
	langJar      = "jar"
	langPython   = "Python"
	langNotebook = "notebook"
	langJS       = "JavaScript"
	langShell    = "shell"
)

var languages = map[string]string{
	".c": langC, ".cc": langCPP, ".cpp": langCPP, ".cxx": langCPP, ".go": langGo, ".rs": langRust, ".java": langJava, ".jar": langJar,
	".py": langPython, ".ipynb": langNotebook, ".js": langJS, ".mjs": langJS, ".cjs": langJS, ".sh": langShell,
}

var cMain = regexp.MustCompile(`(?m)^[\w \t]*\bmain\s*\([^;{]*\{`)

// mains find the start of a program, in each language that is built.
var mains = map[string]*regexp.Regexp{
	langC: cMain, langCPP: cMain,
	langGo:   regexp.MustCompile(`(?m)(^|;)\s*func\s+main\s*\(`),
	langRust: regexp.MustCompile(`(?m)^[^/\n]*\bfn\s+main\s*\(`),
	langJava: regexp.MustCompile(`(?m)^[^/*\n]*\bvoid\s+main\s*\(`),
}

var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

var projectFiles = map[string][]string{langC: makefiles, langCPP: makefiles, langGo: {"go.mod"}, langRust: {"Cargo.toml"}}

// notOwn names the folders that hold other people's code, or a tool's output.
var notOwn = []string{"node_modules", "venv", "site-packages", "vendor", "target", "CMakeFiles"}

// EntryOf finds where the bot at path, a file or a folder, starts. If it can't
// tell, the error says how to fix that. It only reads, and below path it
// follows no link except run and main.py.
func EntryOf(path string) (Entry, error) {
	if !isFolder(path) {
		return entryAt(path), nil
	}
	run, main := filepath.Join(path, "run"), filepath.Join(path, "main.py")
	switch {
	case isFile(run) && (executable(run) || !isFile(main)):
		return entryAt(run), nil
	case isFile(main):
		return entryAt(main), nil
	}
	files, err := sourcesIn(path)
	if err != nil {
		return Entry{}, err
	}
	var best []Entry
	var bestRank []int
	for _, file := range files {
		e := entryAt(file)
		e.Project = projectOf(path, e)
		rank := e.rank(path)
		if order := slices.Compare(rank, bestRank); rank != nil && order > 0 {
			best, bestRank = []Entry{e}, rank
		} else if rank != nil && order == 0 {
			best = append(best, e)
		}
	}
	switch {
	case len(best) == 0:
		return Entry{}, errors.New("it holds no program: add main.py, an executable named run, or a source file with a main function")
	case len(best) == 1, best[0].isMade() && best[0].Project == best[len(best)-1].Project:
		return best[0], nil
	}
	var names []string
	for _, e := range best {
		names = append(names, relative(path, e.File))
	}
	return Entry{}, fmt.Errorf("it could start from %s: keep one, or name the right one main%s", text.Clip(text.Or(names), 200), filepath.Ext(names[0]))
}

func entryAt(file string) Entry { return Entry{File: file, Language: languages[extension(file)]} }

// Built reports whether the bot has to be compiled.
func (e Entry) Built() bool { return mains[e.Language] != nil }

func (e Entry) isMade() bool { return slices.Contains(makefiles, filepath.Base(e.Project)) }

// rank orders the files that could start the bot in folder, the likeliest
// last. It is nil for a file that can't.
func (e Entry) rank(folder string) []int {
	content, _ := head(e.File, sourceSample)
	name, compiled := strings.ToLower(stem(filepath.Base(e.File))), systemOf(content) != ""
	switch {
	case e.Built() && !mains[e.Language].Match(content):
		return nil
	case e.Language == "" && (extension(e.File) != "" || !compiled && !strings.HasPrefix(string(content), "#!")):
		return nil
	}
	inside := strings.ToLower(relative(folder, e.File))
	speaks := saysReady(content) || isCoursePlayer(content)
	named := slices.Contains([]string{"main", "run", "index"}, name) || e.File == packageMain(filepath.Dir(e.File))
	var rank []int
	for _, likely := range []bool{
		!isTest(inside),
		!compiled && e.Language != langJar, // beside its source, a program may be stale or for another machine
		e.Project != "",
		e.Language != langShell || speaks, // most only build or start the bot
		named || speaks || e.Built(),
		named,
		speaks,
		e.Language != langNotebook,
	} {
		rank = append(rank, map[bool]int{true: 1}[likely])
	}
	return append(rank, -strings.Count(inside, "/"))
}

var isTest = regexp.MustCompile(`(^|/)(tests?[/_.]|examples/|benches/|build\.rs$|setup\.py$)|[_.]tests?\.\w+$|tests?\.java$`).MatchString

// packageMain is the script that a folder's package.json names, if any.
func packageMain(folder string) string {
	var manifest struct{ Main string }
	if content, _ := head(filepath.Join(folder, "package.json"), sourceSample); json.Unmarshal(content, &manifest) != nil {
		return ""
	}
	return filepath.Join(folder, manifest.Main)
}

// projectOf finds the project file that is nearest above a source, within folder.
func projectOf(folder string, e Entry) string {
	for dir := filepath.Dir(relative(folder, e.File)); ; dir = filepath.Dir(dir) {
		for _, name := range projectFiles[e.Language] {
			if info, err := os.Lstat(filepath.Join(folder, dir, name)); err == nil && info.Mode().IsRegular() {
				return filepath.Join(folder, dir, name)
			}
		}
		if dir == "." {
			return ""
		}
	}
}

// sourcesIn lists the files in and below a folder that its authors wrote.
func sourcesIn(folder string) (files []string, err error) {
	root := filepath.Clean(folder) + "/" // the slash leads through a link
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(path, err)
		case len(files) >= MaxFiles:
			return errTooManyFiles
		case path == root:
		case entry.IsDir() && (clutter(entry.Name()) || slices.Contains(notOwn, entry.Name()) || isFile(filepath.Join(path, "pyvenv.cfg"))):
			return fs.SkipDir
		case entry.Type().IsRegular() && !clutter(entry.Name()):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

// relative spells a path from a folder that holds it.
func relative(folder, path string) string {
	inside, _ := filepath.Rel(folder, path)
	return cmp.Or(inside, path)
}
