package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/games/external"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// Options say how to play.
type Options struct {
	// Jobs is the number of games at once; 0 is one for each core.
	Jobs int
	// Hidden is what no bot may read besides the setup's Private.
	Hidden []string
	// FeedOnly leaves the referee alone, for callers that only use Host.Feed.
	FeedOnly bool
	// Warn, if set, is told of whatever weakens the results.
	Warn func(string)
}

// A Tournament is a sandbox, a referee and workers, ready to play a setup's games.
type Tournament struct {
	Host       *Host
	Protection sandbox.Protection

	bots     []*setup.Bot
	jobs     int
	warn     func(string)
	warnBusy func()
	closers  []func() error
}

// Open prepares to play. Cancelling ctx ends an outside referee.
func Open(ctx context.Context, s *setup.Setup, options Options) (*Tournament, error) {
	t := &Tournament{bots: s.Bots, warn: options.Warn}
	if t.warn == nil {
		t.warn = func(string) {}
	}
	t.warnBusy = sync.OnceFunc(func() {
		t.warn("the machine is busy: bots are not charged for waiting for a core, but the run is slower, and bots that watch the clock get less done")
	})
	var spare int
	t.jobs, spare = t.fit(options.Jobs, s.Game.Seats)

	hidden := slices.Clone(s.Private)
	for _, path := range options.Hidden {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		hidden = append(hidden, absolute)
	}
	box, err := sandbox.Open(sandbox.Config{Mode: s.Sandbox, Memory: s.Limits.Memory, Hidden: hidden})
	if err != nil {
		return nil, err
	}
	t.closers, t.Protection = append(t.closers, box.Close), box.Protection()
	if warning := t.Protection.Warning(); warning != "" && s.Sandbox != sandbox.Off {
		t.warn(warning)
	}

	var rules game.Game
	if s.Referee == nil {
		rules = games.Lookup(s.Game.Name)
	} else if !options.FeedOnly {
		outside, err := external.Open(ctx, s.Referee)
		if err != nil {
			return nil, errors.Join(err, t.Close())
		}
		rules, t.closers = outside, append(t.closers, outside.Close)
	}
	t.Host = NewHost(s, rules, box, spare)
	return t, nil
}

// Close ends every process that the tournament still has.
func (t *Tournament) Close() error {
	if t.Host != nil {
		t.Host.Close()
	}
	var err error
	for _, close := range slices.Backward(t.closers) {
		err = errors.Join(err, close())
	}
	return err
}

// Play plays games until they run out, ctx is cancelled, or something fails.
// It calls done for each one that finishes, from several goroutines and in no
// set order; an error from done stops the rest, and is returned. Games that
// are cut short leave no trace.
func (t *Tournament) Play(ctx context.Context, all iter.Seq[schedule.Game], done func(schedule.Game, *Result) error) error {
	if machineIsBusy() {
		t.warnBusy()
	}
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan schedule.Game, t.jobs)
	group.Go(func() error {
		defer close(queue)
		for g := range all {
			select {
			case queue <- g:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	for range t.jobs {
		group.Go(func() error {
			worker := t.Host.NewWorker()
			defer worker.Close()
			for g := range queue {
				result, err := t.play(ctx, worker, g)
				if err != nil {
					return err
				}
				if err := done(g, result); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	for _, bot := range t.bots {
		if fault := t.Host.Unreusable(bot); fault != nil {
			t.warn(fmt.Sprintf("%s says that it is reusable, but failed in a process that had played before (%s: %s), so it got new ones; this was not held against it",
				text.Line(bot.Name), fault.Kind, text.Line(fault.What)))
		}
	}
	return err
}

const (
	// replays is how often a game that the machine spoiled is played again.
	replays = 2
	// recovery lets other games end and give back what the machine ran out of.
	recovery = 500 * time.Millisecond
	// delaysWorthAWarning allows for the odd hiccup.
	delaysWorthAWarning = 3
)

func (t *Tournament) play(ctx context.Context, worker *Worker, g schedule.Game) (*Result, error) {
	for attempt := 0; ctx.Err() == nil; attempt++ {
		result, err := worker.Play(ctx, g)
		if t.Host.Delayed() >= delaysWorthAWarning {
			t.warnBusy()
		}
		if err == nil {
			return result, nil
		}
		spoiled, ok := errors.AsType[*proc.Spoiled](err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !ok:
			return nil, fmt.Errorf("game %s: %w", g.ID, err)
		case attempt == replays:
			return nil, fmt.Errorf("the machine spoiled game %s %d times, the last because %w; no bot is blamed", g.ID, replays+1, spoiled)
		}
		t.warn(fmt.Sprintf("game %s is played again and counts against nobody: %v", g.ID, spoiled))
		select {
		case <-ctx.Done():
		case <-time.After(recovery):
		}
	}
	return nil, ctx.Err()
}
