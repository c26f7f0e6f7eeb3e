package bot

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/setup"
)

// emptyPrograms are the smallest programs of each language.
var emptyPrograms = map[string][2]string{
	langC:    {"trial.c", "#include <stdio.h>\nint main(void) { return 0; }"},
	langCPP:  {"trial.cpp", "#include <cstdio>\nint main() {}"},
	langGo:   {"trial.go", "package main\nfunc main() {}"},
	langRust: {"trial.rs", "fn main() {}"},
	langJava: {"Trial.java", "class Trial { public static void main(String[] words) {} }"},
}

// try makes sure that a toolchain works, before a team is blamed for a failure.
func (b *builder) try(ctx context.Context, failed *job) error {
	trial, known := emptyPrograms[failed.recipe.Language]
	if !known {
		return nil
	}
	once, _ := b.trials.LoadOrStore(failed.recipe.Language, sync.OnceValue(func() error {
		dir, err := os.MkdirTemp(b.dir, "trial-")
		if err != nil {
			return cacheError(err)
		}
		defer scratch.Remove(dir)
		source, l := filepath.Join(dir, trial[0]), &launch{Program: setup.Program{Dir: dir}}
		if err := cmp.Or(os.WriteFile(source, []byte(trial[1]), 0o644), planSource(l, source, entryAt(source))); err != nil {
			return cacheError(err)
		}
		j := &job{recipe: l.recipe, tools: failed.tools}
		j.version, _ = versionOf(ctx, j.recipe, filepath.Clean)
		o, err := b.build(ctx, j, filepath.Join(dir, outputName))
		if err == nil && o.Failure != "" {
			err = Unavailable(fmt.Sprintf("%s can't build even an empty program on the judge's machine: fix or reinstall it there (%s)", l.recipe.Command[0], cmp.Or(firstError(o.Log), o.Failure)))
		}
		return err
	}))
	return once.(func() error)()
}
