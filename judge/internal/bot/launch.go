package bot

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"botarena/judge/internal/bot/builtin"
	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

const safePath = "PYTHONSAFEPATH=1"

// A launch is how a bot will start, before its interpreter has been asked
// where it is installed.
type launch struct {
	setup.Program
	interpreted bool     // Argv[0] is not the bot's own
	course      bool     // Argv is a Python and a player, without the adapter yet
	identity    []string // what the hash covers besides Files
}

func (r *Resolver) plan(b *setup.Bot) (*launch, error) {
	l := &launch{course: b.Adapter == Course, identity: slices.Concat([]string{"adapter", b.Adapter, "env"}, b.Program.Env)}
	l.Env = slices.Clone(b.Program.Env)
	var err error
	switch {
	case b.Adapter != "" && b.Path == "":
		err = errors.New("an adapter goes with the path of a player: remove it")
	case b.Builtin != "":
		err = r.planBuiltin(l, b.Builtin)
	case b.Adapter == Class:
		err = r.planTeam(l, b)
	case b.Path != "":
		if err = r.planPath(l, b); err != nil && r.Dropped(b) {
			err = r.withEntry(b.Path, err)
		}
	default:
		err = r.planCommand(l, b.Program.Argv, b.Program.Dir)
	}
	if err != nil {
		return nil, err
	}
	for _, file := range b.Program.Files {
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("%s, under files: %w", short(file), Missing(file, err))
		}
		l.identity = append(l.identity, "file", CleanName(filepath.Base(file)))
		l.Files = append(l.Files, access.Real(file))
	}
	for _, file := range l.Files {
		for _, private := range r.Private {
			if access.Within(private, file) {
				return nil, fmt.Errorf("its files take in %s, which is private to the arena: keep its files in a folder of their own, and name only that", short(private))
			}
		}
	}
	return l, nil
}

func (r *Resolver) planBuiltin(l *launch, kind string) error {
	found, ok := builtin.Lookup(r.Game, kind)
	if kinds := builtin.Kinds(r.Game); len(kinds) == 0 {
		return fmt.Errorf("the game %s has no builtin bots: list a program instead", r.Game)
	} else if !ok {
		if near := text.Nearest(kind, kinds); near != "" {
			return fmt.Errorf("%s has no such builtin: did you mean %s?", r.Game, near)
		}
		return fmt.Errorf("%s has no such builtin: choose %s", r.Game, text.Or(kinds))
	}
	judge, err := os.Executable()
	if err != nil {
		return machineErrorf("the judge can't find its own program: %w", err)
	}
	judge = access.Real(judge)
	l.Argv, l.Dir, l.Runtime = []string{judge, "builtin", r.Game, kind}, "/", []string{judge}
	l.identity = append(l.identity, "builtin", kind, found.Version)
	return nil
}

func (r *Resolver) planPath(l *launch, b *setup.Bot) error {
	path, dropped := b.Path, r.Dropped(b)
	if dropped {
		if err := checkSubmission(path, path); err != nil {
			return err
		}
	}
	info, err := os.Stat(path)
	if err != nil {
		return Missing(path, err)
	}
	path = access.Real(path)
	entry := path
	l.Dir, l.Files = filepath.Dir(path), []string{path}
	if info.IsDir() {
		if entry, err = entryPoint(path); err == nil && dropped {
			err = checkSubmission(path, entry)
		}
		if err != nil {
			return err
		}
		l.Dir = path
	}
	l.identity = append(l.identity, "path", extension(entry))
	switch {
	case extension(entry) == ".py":
		if (dropped || !r.Unconfined) && !info.IsDir() && len(b.Program.Files) == 0 {
			// Otherwise a random.py, its own or a classmate's, would stand in for the real module.
			l.Env = append(l.Env, safePath)
		}
		return r.planPython(l, entry)
	case l.course:
		return errors.New("a course player is a .py file: list other bots without an adapter")
	case extension(entry) == ".jar":
		return r.planJar(l, entry)
	}
	return r.planProgram(l, entry)
}

func (r *Resolver) planPython(l *launch, script string) error {
	if err := r.checkPython(script, l.course); err != nil {
		return err
	}
	name := cmp.Or(r.Python, DefaultPython)
	python, err := exec.LookPath(name)
	if err != nil {
		return machineErrorf(".py bots need %s, which was not found: install Python 3, or name its interpreter with python in the arena file", name)
	}
	l.Argv, l.interpreted, l.Python = []string{python, script}, true, &setup.Python{Script: 1}
	return nil
}

func (r *Resolver) planJar(l *launch, jar string) error {
	if err := checkJar(jar); err != nil {
		return err
	}
	java, err := exec.LookPath("java")
	if err != nil {
		return errors.New("it needs java, which was not found: install a Java runtime")
	}
	// The sandbox sizes the heap, as it does for any Java.
	l.Argv, l.interpreted = []string{java, "-XX:+UseSerialGC", "-jar", jar}, true
	return nil
}
