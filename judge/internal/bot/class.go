package bot

import (
	"errors"
	"path/filepath"
	"slices"

	"botarena/judge/internal/bot/adapter"
	"botarena/judge/internal/bot/detect"
	"botarena/judge/internal/bot/disk"
	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
)

// IsTeam reports whether b's folder is one team's package, rather than a folder
// of teams. A simulator's own player.py is told apart by being under files.
func IsTeam(b *setup.Bot, named bool) bool {
	return b.Adapter == adapter.Class && (named || slices.ContainsFunc([]string{"player.py", "main.py"}, func(name string) bool {
		path := filepath.Join(b.Path, name)
		return disk.IsFile(path) && !slices.ContainsFunc(b.Declared.Files, func(shared string) bool { return paths.Real(shared) == path })
	}))
}

// planTeam plans the arguments of the class adapter: the team, then what it shares.
func (r *Resolver) planTeam(l *launch, b *setup.Bot) error {
	path := paths.Real(b.Path)
	if !detect.HoldsPython(path) {
		l.unfit = errors.New("it holds no Python class: a team is a .py file or a package; " +
			"list a team's helpers under its files, and other bots without an adapter")
	}
	if err := r.withPython(l, path); err != nil {
		return err
	}
	for _, shared := range b.Declared.Files {
		l.Argv = append(l.Argv, paths.Real(shared))
	}
	l.Dir, l.Files = path, []string{path}
	if !disk.IsFolder(path) {
		l.Dir = filepath.Dir(path)
	}
	return nil
}
