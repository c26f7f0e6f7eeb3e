package bot

import (
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
)

// product names what the judge's own recipes make.
const product = "judge-build"

// Cargo reads settings from every folder above the one it starts in, and
// fails on those that the sandbox hides, such as ~/.cargo.
const cargoScript = `crate=$PWD; cd /
[ -f "$crate/.cargo/config.toml" ] && set -- --config "$crate/.cargo/config.toml"
exec cargo build --release --offline --quiet --manifest-path "$crate/Cargo.toml" --target-dir "$crate/` + product + `" "$@"`

// planSource says how to build the bot at path, and how to start the result.
// The hash covers the source alone, so it is the same on every machine.
func planSource(l *launch, path string, e Entry) error {
	if e.Project != "" {
		l.Dir = filepath.Dir(e.Project)
	}
	files := []string{path}
	if isFolder(path) {
		var err error
		if files, err = sourcesIn(path); err != nil {
			return err
		}
	}
	p := project{Entry: e, dir: l.Dir, files: files}
	l.recipe = &setup.Recipe{Dir: l.Dir, Sources: []string{path}, Language: e.Language}
	l.start = func(built string) error { return startProgram(l, filepath.Join(built, product)) }
	switch {
	case e.isMade():
		l.recipe.Command = []string{"make", "-B"} // objects that came with it may be for another machine
		l.start = func(built string) error {
			l.Dir = built // it may need other things that make made
			return findPrograms(l, built, true)
		}
	case e.Language == langRust && e.Project != "":
		l.recipe.Command = []string{"sh", "-c", cargoScript}
		l.start = func(built string) error { return findPrograms(l, filepath.Join(built, product, "release"), false) }
	case e.Language == langRust:
		l.recipe.Command = []string{"rustc", "-O", "--edition=2021", "--crate-name=bot", "-o", product, p.word(e.File)}
	case e.Language == langGo && e.Project != "":
		l.recipe.Command = []string{"go", "build", "-o", product, p.word(filepath.Dir(e.File))}
	case e.Language == langGo:
		l.recipe.Command = append([]string{"go", "build", "-o", product, p.word(e.File)}, p.parts()...)
	case e.Language == langJava:
		p.planJava(l)
	default:
		p.planC(l)
	}
	return nil
}

// A project is the sources of one bot, seen from the folder in which it is built.
type project struct {
	Entry
	dir   string
	files []string
}

// word spells a path so that no compiler takes it for an option.
func (p project) word(path string) string { return "./" + relative(p.dir, path) }

// parts lists the Go or Java sources beside the entry that are not programs themselves.
func (p project) parts() (words []string) {
	for _, file := range p.files {
		beside := file != p.File && filepath.Dir(file) == filepath.Dir(p.File)
		if beside && languageOfFile(file) == p.Language && lacksMain(file) && !strings.HasSuffix(file, "_test.go") {
			words = append(words, p.word(file))
		}
	}
	return words
}

//go:embed compile_c.sh
var compileC string

// planC builds all of a folder's programs at once, so its entries share one build.
func (p project) planC(l *launch) {
	command := []string{"cc"}
	if p.Language == langCPP {
		command = []string{"c++", "-std=gnu++2a"}
	}
	var sources []string
	includes := []string{"-I."}
	for _, file := range p.files {
		if language := languageOfFile(file); language == langC || language == p.Language {
			sources = append(sources, p.word(file))
		} else if ext := extension(file); ext == ".h" || ext == ".hpp" {
			top, _, _ := strings.Cut(relative(p.dir, filepath.Dir(file)), "/")
			// A header of its own must not stand in for the system's by chance.
			includes = append(includes, "-idirafter./"+top, "-idirafter"+p.word(filepath.Dir(file)))
		}
	}
	slices.Sort(includes)
	command, includes = append(command, "-O2", "-pthread"), slices.Compact(includes)
	if len(sources) == 1 {
		l.recipe.Command = slices.Concat(command, []string{"-o", product}, includes, sources, []string{"-lm"})
		return
	}
	settings := fmt.Sprintf("tool=%s\ncompile() { %s \"$@\"; }\n", command[0], shellWords(slices.Concat(command, includes)))
	l.recipe.Command = append([]string{"sh", "-c", settings + compileC, "sh"}, sources...)
	l.start = func(built string) error {
		program := filepath.Join(built, product, p.word(p.File))
		log, err := head(program+".log", buildLogKept)
		if err != nil {
			return startProgram(l, program)
		}
		if isFile(program + ".main") { // a link may fail for want of a part that did not compile
			log, _ = head(filepath.Join(built, product, "log"), buildLogKept)
		}
		tidy := tidyLog(log, built)
		return &BuildError{"its build failed: " + firstError(tidy), tidy}
	}
}

func shellWords(words []string) string {
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return strings.Join(quoted, " ")
}

// rootOf is the deepest folder that holds all of a recipe's places.
func rootOf(recipe *setup.Recipe) string {
	root := recipe.Dir
	for _, source := range recipe.Sources {
		for !paths.Within(source, root) && root != "/" {
			root = filepath.Dir(root)
		}
	}
	return root
}

// placeIn says where a path of a recipe lies in the folder of its build.
func placeIn(output string, recipe *setup.Recipe, path string) string {
	return filepath.Join(output, "src", relative(rootOf(recipe), path))
}

// removePrograms clears a copy of the sources, so that any program in it is the build's.
func removePrograms(folder string) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && isProgram(path) {
			return os.Remove(path)
		}
		return err
	})
}
