// Package bot finds bots, and works out how to launch each one and what it may
// read. It gives each an unchanging copy of its files, known by their hash.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/textfile"
)

// DefaultPython runs .py bots where nothing else is said.
const DefaultPython = "python3"

// A Resolver holds what an arena's bots have in common.
//
// Its methods take a bot as it was declared: by Builtin, by Path, or by a
// command in Program.Argv to be run in Program.Dir, with any further Files
// and Env.
type Resolver struct {
	Game   string
	Python string // a command or an absolute path; DefaultPython if empty
	Dir    string // where interpreters are asked about themselves
	// Private is the setup's list. A bot straight inside one of its folders
	// was dropped there by a stranger.
	Private []string
	// Hidden is what else no build may read.
	Hidden []string
	// Unconfined is set where the sandbox is off.
	Unconfined bool
	// Copies, if set, gives each bot that is made ready a copy of its files.
	Copies *Copies
	// Trials, if set, has each runtime tried in the sandbox before a bot is made ready with it.
	Trials *Trials

	probed map[string]probed
	tools  map[string]tool
	built  map[string]*job // by version
}

// ResolverFor is the resolver for a setup's bots.
func ResolverFor(s *setup.Setup) *Resolver {
	return &Resolver{
		Game: s.Game.Name, Python: s.Python,
		Dir: filepath.Dir(s.File), Private: s.Private, Unconfined: s.Sandbox == setup.SandboxOff,
	}
}

// A MachineError is a fault of the machine or of the arena's settings, which is
// the same for every bot that meets it.
type MachineError struct{ error }

func machineErrorf(format string, args ...any) error {
	return MachineError{fmt.Errorf(format, args...)}
}

// Dropped reports whether b came from a drop folder.
func (r *Resolver) Dropped(b *setup.Bot) bool {
	return b.Path != "" && slices.Contains(r.Private, filepath.Dir(b.Path))
}

// Inspect says why b can't be launched and how to fix that, as far as a look
// at its files can tell. It is quick, and starts no process.
func (r *Resolver) Inspect(b *setup.Bot) error {
	_, err := r.plan(b)
	return err
}

// Hash is what Ready would set now. It starts no process and copies nothing.
func (r *Resolver) Hash(ctx context.Context, b *setup.Bot) (string, error) {
	l, err := r.plan(b)
	if err != nil {
		return "", err
	}
	d, err := hashFiles(ctx, l.identity, "", l.Files)
	return d.hash, err
}

// Ready checks a declared bot, and builds it if it is a source, and fills in its
// Program, Hash, Content and Recipe.
func (r *Resolver) Ready(ctx context.Context, b *setup.Bot) error {
	l, err := r.plan(b)
	if err != nil {
		return err
	}
	d, err := hashFiles(ctx, l.identity, "", l.Files)
	if err != nil {
		return err
	}
	program, err := r.complete(ctx, l)
	if err == nil && b.Adapter == Class {
		program, err = withClassAdapter(program)
	}
	if err != nil {
		return err
	}
	if r.Copies != nil && d.bytes <= MaxCopyBytes {
		// The copy is what plays, and the files may have changed since they were read.
		if program.Copy = r.Copies.take(ctx, program, b.Program.Files); program.Copy != "" {
			if d, err = hashFiles(ctx, l.identity, program.Copy, l.Files); err != nil {
				return err
			}
		}
	}
	if l.recipe != nil {
		l.Copy = program.Copy
		if program, err = r.withBuild(ctx, l, b.Folder); err != nil {
			return err
		}
	}
	if err := r.Trials.Check(ctx, program); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	b.Program, b.Hash, b.Content, b.Recipe = program, d.hash, d.content, l.recipe
	return ctx.Err()
}

// Referee makes a referee from a command, as Ready does a bot.
func (r *Resolver) Referee(ctx context.Context, declared setup.Program) (*setup.Referee, error) {
	b := &setup.Bot{Program: declared}
	if err := r.Ready(ctx, b); err != nil {
		return nil, err
	}
	return &setup.Referee{Program: b.Program, Hash: b.Hash}, nil
}

// Missing explains why a path was not found, and suggests a similar name.
func Missing(path string, err error) error {
	if !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("it can't be read: %w", textfile.Cause(err))
	}
	path = filepath.Clean(path)
	var names []string
	entries, _ := os.ReadDir(filepath.Dir(path)) // with none, there is no hint
	for _, entry := range entries {
		if entry.Name() == filepath.Base(path) {
			return errors.New("it is a link that leads nowhere: fix the link")
		}
		if stem(entry.Name()) == filepath.Base(path) {
			return fmt.Errorf("there is no such file or folder: did you mean %s?", entry.Name())
		}
		names = append(names, entry.Name())
	}
	if near := text.Nearest(filepath.Base(path), names); near != "" {
		return fmt.Errorf("there is no such file or folder: did you mean %s?", near)
	}
	if strings.Contains(path, `\`) {
		return errors.New(`there is no such file or folder: write paths with /, not \`)
	}
	if !filepath.IsAbs(path) {
		return errors.New("there is no such file or folder")
	}
	return fmt.Errorf("there is no such file or folder in %s", filepath.Dir(path))
}
