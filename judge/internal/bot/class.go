package bot

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"botarena/judge/internal/bot/kit"
	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
)

// Class is the adapter for a team's Python class, in a game that the kit hosts.
const Class = "class"

// IsTeam reports whether b's folder is one team's package, rather than a folder
// of teams. A simulator's own player.py is told apart by being under files.
func IsTeam(b *setup.Bot, named bool) bool {
	return b.Adapter == Class && (named || slices.ContainsFunc([]string{"player.py", "main.py"}, func(name string) bool {
		path := filepath.Join(b.Path, name)
		return isFile(path) && !slices.ContainsFunc(b.Program.Files, func(shared string) bool { return paths.Real(shared) == path })
	}))
}

// planTeam plans the arguments of the class adapter: the team, then what it shares.
func (r *Resolver) planTeam(l *launch, b *setup.Bot) error {
	if r.Dropped(b) {
		if err := checkSubmission(b.Path, b.Path); err != nil {
			return err
		}
	}
	if _, err := os.Stat(b.Path); err != nil {
		return Missing(b.Path, err)
	}
	path := paths.Real(b.Path)
	if !holdsPython(path) {
		l.unfit = errors.New("it holds no Python class: a team is a .py file or a package; " +
			"list a team's helpers under its files, and other bots without an adapter")
	}
	name := cmp.Or(r.Python, DefaultPython)
	python, err := exec.LookPath(name)
	if err != nil {
		return machineErrorf("the class adapter needs %s, which was not found: install Python 3, or name its interpreter with python in the arena file", name)
	}
	l.Argv, l.interpreted, l.Python = []string{python, path}, true, &setup.Python{Script: 1}
	for _, shared := range b.Program.Files {
		l.Argv = append(l.Argv, paths.Real(shared))
	}
	if l.Dir, l.Files = path, []string{path}; !isFolder(path) {
		l.Dir = filepath.Dir(path)
	}
	return nil
}

func holdsPython(root string) (found bool) {
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && extension(path) == ".py" {
			if source, _ := head(path, sourceSample); mentions(source, "class ") {
				found = true
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}

// withClassAdapter puts the adapter between a Python and the team that it is to run.
func withClassAdapter(program setup.Program) (setup.Program, error) {
	const script = "class_adapter.py"
	folder, err := install(map[string]string{script: kit.Adapter, kit.File: kit.Source})
	program.Argv = slices.Insert(program.Argv, 1, filepath.Join(folder, script))
	program.Files, program.Python = append(program.Files, folder), &setup.Python{Script: 1}
	return program, err
}
