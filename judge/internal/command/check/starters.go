package check

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/bot/detect"
	"botarena/judge/internal/setup"
	samplebots "botarena/sample-bots"
)

// starters fingerprints what a team may have begun with: the bots that judge
// init writes, the builtins, and the arena's bots outside the class.
func (b *bench) starters(ctx context.Context) ([]fingerprint, error) {
	bots, err := b.writeStarters(filepath.Join(b.session.Bots.Copies.Dir, "starters"))
	if err != nil {
		return nil, err
	}
	for _, kind := range b.builtins() {
		builtin := bot.Builtin(kind)
		builtin.Name = "the builtin " + kind
		bots = append(bots, builtin)
	}
	for _, other := range b.others {
		if other.Builtin == "" && other.Build == nil {
			other.Name = "the arena's " + other.Name
			bots = append(bots, other)
		}
	}
	unready := b.session.Bots.ReadyAll(ctx, &setup.Setup{Bots: bots}, bot.Options{})
	prints := make([]fingerprint, len(bots))
	return prints, b.each(ctx, len(bots), func(ctx context.Context, i int) (err error) {
		c := b.checkerFor(bots[i])
		if unready[c.bot] == nil {
			_, err = c.walk(ctx, func(ctx context.Context, s step) (finding, error) {
				if !s.compared {
					return finding{}, nil
				}
				return s.run(ctx)
			})
		}
		if err == nil {
			prints[i], err = c.fingerprint()
		}
		return err
	})
}

// writeStarters writes out the game's starters, in the languages that the class uses.
func (b *bench) writeStarters(dir string) (bots []*setup.Bot, err error) {
	if b.setup.Referee != nil {
		return nil, nil
	}
	used := map[string]bool{}
	for _, submission := range b.setup.Bots {
		if entries, err := detect.EntriesOf(submission.Path); err == nil {
			used[entries[0].Language] = true
		}
	}
	if err := os.CopyFS(dir, samplebots.Starters); err != nil {
		return nil, err
	}
	names, err := fs.Glob(samplebots.Starters, "starters/"+b.setup.Game.Name+"/*/*")
	for _, name := range append(names, samplebots.PythonStarters[b.setup.Game.Name]) {
		if entries, _ := detect.EntriesOf(filepath.Join(dir, name)); name != "" && len(entries) > 0 && used[entries[0].Language] {
			starter := bot.At(entries[0].File)
			starter.Name = "the " + entries[0].Language + " starter"
			bots = append(bots, starter)
		}
	}
	return bots, err
}
