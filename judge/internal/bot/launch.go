package bot

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"botarena/judge/internal/bot/builtin"
	"botarena/judge/internal/paths"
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
	// A bot with a recipe has no Argv until start has been given the recipe's folder in its build.
	recipe *setup.Recipe
	start  func(built string) error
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
	case b.Recipe != nil && b.Recipe.Language == "":
		err = r.planConfined(l, b)
	case b.Adapter == Class:
		err = r.planTeam(l, b)
	case b.Path != "":
		if err = r.planPath(l, b); err != nil && r.Dropped(b) {
			err = r.withEntry(b.Path, err)
		}
	default:
		err = r.planCommand(l, b.Program.Argv, b.Program.Dir, b.Folder)
	}
	if err != nil {
		return nil, err
	}
	for _, file := range b.Program.Files {
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("%s, under files: %w", short(file), Missing(file, err))
		}
		l.identity = append(l.identity, "file", CleanName(filepath.Base(file)))
		l.Files = append(l.Files, paths.Real(file))
	}
	if b.Folder != "" {
		if err := r.planFolder(l, b.Folder); err != nil {
			return nil, err
		}
	}
	for _, file := range l.Files {
		for _, private := range r.Private {
			if paths.Within(private, file) {
				return nil, fmt.Errorf("its files take in %s, which is private to the arena: keep its files in a folder of their own, and name only that", short(private))
			}
		}
	}
	return l, nil
}

// planFolder starts a bot in a folder, which it may read unless that holds something private.
func (r *Resolver) planFolder(l *launch, folder string) error {
	if _, err := os.Stat(folder); err != nil {
		return fmt.Errorf("%s, its folder: %w", short(folder), Missing(folder, err))
	} else if !isFolder(folder) {
		return fmt.Errorf("%s, its folder, is a file: name the folder that holds it", short(folder))
	}
	holdsPrivate := slices.ContainsFunc(r.Private, func(private string) bool { return paths.Within(private, folder) })
	if !holdsPrivate && !paths.WithinAny(folder, l.Files) {
		l.Files = append(l.Files, folder)
	}
	l.Dir, l.identity = folder, append(l.identity, "folder")
	for _, file := range l.Files {
		l.identity = append(l.identity, CleanName(relative(folder, file)))
	}
	return nil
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
	judge = paths.Real(judge)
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
	path = paths.Real(path)
	e, err := EntryOf(path)
	if err == nil && dropped {
		err = checkSubmission(path, e.File)
	}
	if err != nil {
		return err
	}
	if l.Dir, l.Files = filepath.Dir(e.File), []string{path}; info.IsDir() && e.Built() {
		l.Dir = path
	}
	l.identity = append(l.identity, "path", extension(e.File))
	if (e.Language == langPython || e.Language == langNotebook) && (dropped || !r.Unconfined) && !info.IsDir() && len(b.Program.Files) == 0 && b.Folder == "" {
		// Otherwise a random.py, its own or a classmate's, would stand in for the real module.
		l.Env = append(l.Env, safePath)
	}
	switch {
	case e.Language == langPython:
		return r.planPython(l, e.File)
	case l.course:
		return errors.New("a course player is a .py file: list other bots without an adapter")
	case e.Language == langJar:
		return planJar(l, e.File)
	case e.Language == "" || PlaysAsItIs(e.File):
		return r.planProgram(l, e.File)
	case e.Built():
		return planSource(l, path, e)
	case e.Language == langNotebook:
		return r.planNotebook(l, e.File)
	}
	return planScript(l, e)
}

func (r *Resolver) planPython(l *launch, script string) error {
	if err := r.checkPython(script, l.course); err != nil {
		return err
	}
	return r.withPython(l, script)
}

func (r *Resolver) withPython(l *launch, args ...string) error {
	name := cmp.Or(r.Python, DefaultPython)
	if interpret(l, name, args...) != nil {
		return machineErrorf(".py bots need %s, which was not found: install Python 3, or name its interpreter with python in the arena file", name)
	}
	l.Python = &setup.Python{Script: 1}
	return nil
}

func planJar(l *launch, jar string) error {
	if err := checkJar(jar); err != nil {
		return err
	}
	return interpret(l, "java", "-XX:+UseSerialGC", "-jar", jar) // the sandbox sizes the heap, as it does for any Java
}
