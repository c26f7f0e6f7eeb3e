package bot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// withBuild builds a bot's copy, and completes its launch from the result.
func (r *Resolver) withBuild(ctx context.Context, l *launch, folder string) (setup.Program, error) {
	j := &job{recipe: l.recipe, copy: l.Copy}
	if r.compile(ctx, []*job{j}, Options{}); j.err != nil {
		return l.Program, j.err
	}
	l.recipe.Output = j.output
	if err := l.start(placeIn(j.output, l.recipe, l.recipe.Dir)); err != nil {
		return l.Program, err
	}
	if built := placeIn(j.output, l.recipe, folder); folder != "" && l.recipe.Language == "" && isFolder(built) {
		l.Dir = built
	} else if folder != "" {
		l.Dir = folder
	}
	program, err := r.complete(ctx, l)
	program.Runtime = append(program.Runtime, j.output)
	if !l.interpreted { // a compiler outside the system brings its own libraries
		program.Runtime = slices.Concat(program.Runtime, r.tools["cc"].readable, r.tools["c++"].readable)
	}
	return program, err
}

// rebuild gives a stored run's bot a build of the files that it will now play from.
func (r *Resolver) rebuild(ctx context.Context, b *setup.Bot) error {
	j := &job{recipe: b.Recipe, copy: b.Program.Copy}
	if r.compile(ctx, []*job{j}, Options{}); j.err != nil {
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
	return nil
}

func startProgram(l *launch, path string) error {
	if !isProgram(path) {
		return errors.New("its build made no program: give it a main function")
	}
	l.Argv = []string{path}
	return nil
}

func isProgram(path string) bool {
	start, _ := head(path, 8)
	return systemOf(start) != "" && executable(path) && !isLibrary(filepath.Base(path))
}

var isLibrary = regexp.MustCompile(`\.(o|dylib|so[.\d]*)$`).MatchString

// startOnlyProgram finds what a build made, among the programs nearest the top of folder.
func startOnlyProgram(l *launch, folder string) error {
	var made []string
	filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && isProgram(path) {
			made = append(made, relative(folder, path))
		}
		return nil
	})
	if len(made) == 0 {
		return errors.New("its build made no program: make the bot its first target")
	}
	prefer := func(likely func(string) bool) {
		if slices.ContainsFunc(made, likely) {
			made = slices.DeleteFunc(made, func(path string) bool { return !likely(path) })
		}
	}
	prefer(func(path string) bool { return !strings.Contains(path, "test") })
	prefer(func(path string) bool { return !strings.Contains(path, "/") })
	prefer(func(path string) bool { return slices.Contains([]string{"bot", "main", "run"}, filepath.Base(path)) })
	prefer(func(path string) bool {
		content, _ := head(filepath.Join(folder, path), 16*sourceSample)
		return bytes.Contains(content, []byte(`"ready"`))
	})
	if len(made) > 1 {
		return fmt.Errorf("its build made several programs, %s: give the one that plays the name `bot`", text.Clip(text.And(made), 200))
	}
	return startProgram(l, filepath.Join(folder, made[0]))
}
