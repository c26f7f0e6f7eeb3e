package run

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// edits keeps a bot that is edited during a run from having games stored
// under its old hash. The other bots play on. The nil value watches nothing.
type edits map[*setup.Bot]*bot.Watch

func watchEdits(ctx context.Context, bots []*setup.Bot) (e edits, err error) {
	e = edits{}
	for _, b := range bots {
		if e[b], err = bot.NewWatch(ctx, b); err != nil {
			return nil, fmt.Errorf("%s: %w", b.Name, err)
		}
	}
	return e, nil
}

func (e edits) edited(b *setup.Bot) bool { return e != nil && e[b].Changed() }

// without leaves out the games of bots that have been edited.
func (e edits) without(games iter.Seq[schedule.Game]) iter.Seq[schedule.Game] {
	return func(yield func(schedule.Game) bool) {
		for g := range games {
			if !slices.ContainsFunc(g.Bots, e.edited) && !yield(g) {
				return
			}
		}
	}
}

// spoil reports whether a finished game may have been played by an edited bot.
func (e edits) spoil(ctx context.Context, g schedule.Game, seats []record.Seat) bool {
	for seat, b := range g.Bots {
		if e != nil && e[b].Look(ctx, seats[seat].Fault != nil) {
			return true
		}
	}
	return false
}

// err says which of the bots were edited, if any.
func (e edits) err(bots []*setup.Bot) error {
	var names []string
	for _, b := range bots {
		if e.edited(b) {
			names = append(names, b.Name)
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("the files of %s changed during the run, so the tables are partial: run the same command again", text.And(names))
}
