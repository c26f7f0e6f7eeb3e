package bot

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/bot/build"
	"botarena/judge/internal/bot/detect"
	"botarena/judge/internal/bot/disk"
	"botarena/judge/internal/setup"
)

// withBuild builds a bot, and completes its launch from the result.
func (r *Resolver) withBuild(ctx context.Context, l *launch, folder string) (*launch, error) {
	j := &build.Job{Name: disk.NameOf(l.recipe.Sources[0]), Recipe: l.recipe}
	r.builder().Compile(ctx, j)
	if j.Err != nil {
		return nil, j.Err
	}
	l.recipe.Output, l.tools = j.Output, j.Tools
	if err := l.start(build.PlaceIn(j.Output, l.recipe, l.recipe.Dir)); err != nil {
		return nil, err
	}
	if folder != "" {
		l.Dir = folder
		if built := build.PlaceIn(j.Output, l.recipe, folder); l.recipe.Language == "" && disk.IsFolder(built) {
			l.Dir = built
		}
	}
	finish := func(l launch) (*launch, error) {
		err := r.complete(ctx, &l)
		l.ready.Runtime = append(l.ready.Runtime, j.Output)
		if !l.interpreted {
			l.ready.Runtime = slices.Concat(l.ready.Runtime, r.builder().Libraries(ctx))
		}
		return &l, err
	}
	if l.made == nil {
		return finish(*l)
	}
	var candidates []*candidate
	for _, name := range l.made {
		candidates = append(candidates, &candidate{name: name, turn: detect.TurnOfProgram(name), launch: func() (*launch, error) {
			one := *l
			one.Argv = []string{filepath.Join(l.madeIn, name)}
			one.identity = slices.Concat(l.identity, detect.ProgramIdentity(l.madeIn, l.made, name))
			return finish(one)
		}})
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.turn, b.turn) })
	return r.choose(ctx, candidates)
}

// rebuild gives a bot a build of the files that it will now play from.
func (r *Resolver) rebuild(ctx context.Context, b *setup.Bot) error {
	j := &build.Job{Name: b.Name, Recipe: b.Recipe, Copy: b.Program.Copy}
	r.builder().Compile(ctx, j)
	if j.Err != nil {
		return fmt.Errorf("%s can't be run again: %w", b.Name, j.Err)
	}
	p := &b.Program
	p.Argv, p.Runtime = slices.Clone(p.Argv), slices.Clone(p.Runtime)
	for _, words := range [][]string{p.Argv, p.Runtime} {
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, b.Recipe.Output, j.Output)
		}
	}
	p.Dir = strings.Replace(p.Dir, b.Recipe.Output, j.Output, 1)
	b.Recipe = new(*b.Recipe)
	b.Recipe.Output = j.Output
	return nil
}

// planSource plans a bot that the judge knows how to build. The hash covers the source alone, so it is the same on
// every machine.
func planSource(l *launch, path string, e detect.Entry) error {
	recipe, start, err := build.Plan(path, e)
	l.recipe, l.Dir = recipe, recipe.Dir
	l.start = func(built string) error { return l.use(start(built)) }
	return err
}

// use takes over how a build is to be started.
func (l *launch) use(start build.Start, err error) error {
	l.Argv, l.made, l.madeIn = start.Argv, start.Programs, start.Folder
	l.Dir, l.unfit = cmp.Or(start.Dir, l.Dir), cmp.Or(start.Unfit, l.unfit)
	if start.Interpreted {
		return interpret(l, start.Argv[0], start.Argv[1:]...)
	}
	return err
}
