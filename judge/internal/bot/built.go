package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"botarena/judge/internal/setup"
)

// withBuild builds a bot, and completes its launch from the result.
func (r *Resolver) withBuild(ctx context.Context, l *launch, folder string) (*launch, error) {
	j := &job{name: NameOf(l.recipe.Sources[0]), recipe: l.recipe}
	r.compile(ctx, []*job{j})
	if j.err != nil && noMain.MatchString(j.Log) && l.entry.Project == "" {
		return nil, errNoMain
	} else if j.err != nil {
		return nil, j.err
	}
	l.recipe.Output, l.tools = j.output, j.Tools
	if err := l.start(placeIn(j.output, l.recipe, l.recipe.Dir)); err != nil {
		return nil, err
	}
	if folder != "" {
		l.Dir = folder
		if built := placeIn(j.output, l.recipe, folder); l.recipe.Language == "" && isFolder(built) {
			l.Dir = built
		}
	}
	finish := func(l launch) (*launch, error) {
		err := r.complete(ctx, &l)
		l.ready.Runtime = append(l.ready.Runtime, j.output)
		if !l.interpreted { // a compiler outside the system brings its own libraries
			l.ready.Runtime = slices.Concat(l.ready.Runtime, r.tools["cc"].readable, r.tools["c++"].readable)
		}
		return &l, err
	}
	if l.made == nil {
		return finish(*l)
	}
	var candidates []*candidate
	for _, name := range l.made {
		candidates = append(candidates, &candidate{name: name, turn: turnOfProgram(name), launch: func() (*launch, error) {
			one := *l
			one.Argv = []string{filepath.Join(l.madeIn, name)}
			one.identity = slices.Concat(l.identity, programIdentity(l.madeIn, l.made, name))
			return finish(one)
		}})
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.turn, b.turn) })
	return r.choose(ctx, candidates)
}

var errNoMain = errors.New("it has no main function: add one, or put it in a folder with the file that has it")

// noMain is how compilers and linkers say that.
var noMain = regexp.MustCompile("undefined reference to .main'|undefined symbol: main\\b|\"_main\", referenced|(?m)^error\\[E0601|function main is undeclared")

func turnOfProgram(path string) Turn {
	switch name := filepath.Base(path); {
	case name == "bot":
		return Declared
	case isAside(path):
		return Aside
	case name == "main", name == "run":
		return Named
	}
	return Source
}

// rebuild gives a bot a build of the files that it will now play from.
func (r *Resolver) rebuild(ctx context.Context, b *setup.Bot) error {
	j := &job{name: b.Name, recipe: b.Recipe, copy: b.Program.Copy}
	r.compile(ctx, []*job{j})
	if j.err != nil {
		return fmt.Errorf("%s can't be run again: %w", b.Name, j.err)
	}
	p := &b.Program
	p.Argv, p.Runtime = slices.Clone(p.Argv), slices.Clone(p.Runtime)
	for _, words := range [][]string{p.Argv, p.Runtime} {
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, b.Recipe.Output, j.output)
		}
	}
	p.Dir = strings.Replace(p.Dir, b.Recipe.Output, j.output, 1)
	b.Recipe = new(*b.Recipe)
	b.Recipe.Output = j.output
	return nil
}

func startProgram(l *launch, path string) error {
	if !isProgram(path) {
		return errNoMain
	}
	l.Argv = []string{path}
	return nil
}

func isProgram(path string) bool {
	start, _ := head(path, 8)
	return systemOf(start) != "" && executable(path) && !isLibrary(filepath.Base(path))
}

var isLibrary = regexp.MustCompile(`\.(o|dylib|so[.\d]*)$`).MatchString

// findPrograms lists the different programs that a build made in folder or, if deep, below it.
func findPrograms(l *launch, folder string, deep bool) error {
	var made []string
	filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != folder && (!deep || entry.Name() == "CMakeFiles") {
			return fs.SkipDir
		} else if err == nil && entry.Type().IsRegular() && isProgram(path) {
			made = append(made, relative(folder, path))
		}
		return nil
	})
	if len(made) == 0 {
		return errNoTarget
	}
	// A build often copies its program to the top.
	slices.SortStableFunc(made, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	seen := map[[sha256.Size]byte]bool{}
	for _, path := range made {
		content, _ := head(filepath.Join(folder, path), buildBytes)
		if sum := sha256.Sum256(content); !seen[sum] || turnOfProgram(path) < Source {
			l.made, seen[sum] = append(l.made, path), true
		}
	}
	l.madeIn = folder
	return nil
}

var errNoTarget = errors.New("its build made no program: make the bot its first target")
