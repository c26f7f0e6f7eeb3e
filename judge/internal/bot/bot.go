// Package bot finds bots, and works out how to launch each one and what it may
// read. It never runs or builds anything that a submission supplies.
package bot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/bot/builtin"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/textfile"
)

// DefaultPython runs .py bots where nothing else is said.
const DefaultPython = "python3"

// A Host holds what an arena's bots have in common.
//
// Its methods take a bot as it was declared: by Builtin, by Path, or by a
// command in Program.Argv to be run in Program.Dir, with any further Files
// and Env.
type Host struct {
	Game   string
	Python string // a command or an absolute path; DefaultPython if empty
	Memory int64  // a seat's limit, which sizes Java's heap; 0 if unknown
	Dir    string // where interpreters are asked about themselves
	// Private is the setup's list. A bot straight inside one of its folders
	// was dropped there by a stranger.
	Private []string
	// Unconfined is set where the sandbox is off.
	Unconfined bool

	probed map[string]probed
}

// HostFor is the host of a setup's bots.
func HostFor(s *setup.Setup) *Host {
	return &Host{
		Game: s.Game.Name, Python: s.Python, Memory: s.Limits.Memory,
		Dir: filepath.Dir(s.File), Private: s.Private, Unconfined: s.Sandbox == sandbox.Off,
	}
}

// A HostError is a fault of the machine or of the arena's settings, which is
// the same for every bot that meets it.
type HostError struct{ error }

func hostErrorf(format string, args ...any) error { return HostError{fmt.Errorf(format, args...)} }

// Open makes a ready bot from one word of a command line: the path of a file
// or folder or, if there is none, a builtin's kind. The form builtin:KIND
// always means a builtin. The adapter may be empty.
func (h *Host) Open(ctx context.Context, word, adapter string) (*setup.Bot, error) {
	b, err := h.Declare(word, adapter)
	if err == nil {
		err = h.Ready(ctx, b)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Line(word), err)
	}
	return b, nil
}

// Declare is the first half of Open: it finds the bot, and checks nothing.
func (h *Host) Declare(word, adapter string) (*setup.Bot, error) {
	if adapter != "" && adapter != Course {
		return nil, fmt.Errorf("there is no adapter %q: the only one is %s", adapter, Course)
	}
	kind, explicit := strings.CutPrefix(word, "builtin:")
	_, err := os.Stat(word)
	if explicit || err != nil && slices.Contains(builtin.Kinds(h.Game), kind) {
		return &setup.Bot{Name: kind, Builtin: kind, Adapter: adapter}, nil
	}
	if err != nil {
		return nil, Missing(word, err)
	}
	path, err := filepath.Abs(word)
	return &setup.Bot{Name: NameOf(path), Path: Real(path), Adapter: adapter}, err
}

// Dropped reports whether b came from a drop folder.
func (h *Host) Dropped(b *setup.Bot) bool {
	return b.Path != "" && slices.Contains(h.Private, filepath.Dir(b.Path))
}

// Inspect says why b can't be launched and how to mend that, as far as a look
// at its files can tell. It is quick, and starts no process.
func (h *Host) Inspect(b *setup.Bot) error {
	_, err := h.plan(b)
	return err
}

// Ready checks a declared bot, and fills in its Program and Hash.
func (h *Host) Ready(ctx context.Context, b *setup.Bot) error {
	l, err := h.plan(b)
	if err != nil {
		return err
	}
	hash, err := l.hash(ctx)
	if err != nil {
		return err
	}
	program, err := h.complete(ctx, l)
	if err != nil {
		return err
	}
	b.Program, b.Hash = program, hash
	return nil
}

// Referee makes a referee from a command, as Ready does a bot.
func (h *Host) Referee(ctx context.Context, declared sandbox.Program) (*setup.Referee, error) {
	b := &setup.Bot{Program: declared}
	if err := h.Ready(ctx, b); err != nil {
		return nil, err
	}
	return &setup.Referee{Program: b.Program, Hash: b.Hash}, nil
}

// Missing words the failure to find a path, with the likely slip.
func Missing(path string, err error) error {
	if !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("it can't be read: %w", textfile.Cause(err))
	}
	path = filepath.Clean(path)
	var names []string
	entries, _ := os.ReadDir(filepath.Dir(path)) // with none, there is no hint
	for _, entry := range entries {
		if entry.Name() == filepath.Base(path) {
			return errors.New("it is a link that leads nowhere: mend the link")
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
