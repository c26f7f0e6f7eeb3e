package bot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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
	} else if source, err := head(e.File, sourceSample); err != nil {
		return err
	} else if !mains[e.Language].Match(source) && len(source) < sourceSample {
		return errors.New("it has no main function: add one, or put it in a folder with the file that has it")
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
			return startOnlyProgram(l, built)
		}
	case e.Language == langRust && e.Project != "":
		l.recipe.Command = []string{"sh", "-c", cargoScript}
		l.start = func(built string) error { return startOnlyProgram(l, filepath.Join(built, product, "release")) }
	case e.Language == langRust:
		l.recipe.Command = []string{"rustc", "-O", "--edition=2021", "--crate-name=bot", "-o", product, p.word(e.File)}
	case e.Language == langGo && e.Project != "":
		l.recipe.Command = []string{"go", "build", "-o", product, p.word(filepath.Dir(e.File))}
	case e.Language == langGo:
		l.recipe.Command = append([]string{"go", "build", "-o", product, p.word(e.File)}, p.parts(true, langGo)...)
	case e.Language == langJava:
		p.planJava(l)
	default:
		l.recipe.Command, l.recipe.Language = p.compileC()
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

// parts lists the sources that go with the entry: not tests, nor other programs.
func (p project) parts(onlyBeside bool, spoken ...string) (words []string) {
	for _, file := range p.files {
		language := entryAt(file).Language
		if !slices.Contains(spoken, language) || onlyBeside && filepath.Dir(file) != filepath.Dir(p.File) {
			continue
		}
		if source, _ := head(file, sourceSample); file != p.File && !mains[language].Match(source) && !isTest(strings.ToLower(relative(p.dir, file))) {
			words = append(words, p.word(file))
		}
	}
	return words
}

func (p project) compileC() (command []string, language string) {
	main, _ := head(p.File, sourceSample)
	sources := append([]string{p.word(p.File)}, slices.DeleteFunc(p.parts(false, langC, langCPP), func(part string) bool {
		return regexp.MustCompile(`(?m)^\s*#\s*include\s*"(.*/)?` + regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(part), "")) + `"`).Match(main)
	})...)
	command, language = []string{"cc"}, langC
	if slices.ContainsFunc(sources, func(source string) bool { return filepath.Ext(source) != ".c" }) {
		command, language = []string{"c++", "-std=gnu++2a"}, langCPP
	}
	includes := []string{"-I."}
	for _, file := range p.files {
		if ext := extension(file); ext == ".h" || ext == ".hpp" {
			top, _, _ := strings.Cut(relative(p.dir, filepath.Dir(file)), "/")
			// A header of its own must not stand in for the system's by chance.
			includes = append(includes, "-idirafter./"+top, "-idirafter"+p.word(filepath.Dir(file)))
		}
	}
	slices.Sort(includes)
	return slices.Concat(command, []string{"-O2", "-pthread", "-o", product}, slices.Compact(includes), sources, []string{"-lm"}), language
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
