// Package run takes a setup to a finished run's folder.
package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"botarena/judge/internal/engine"
	"botarena/judge/internal/games/external"
	"botarena/judge/internal/report"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/progress"
)

// Output says where a run goes.
type Output struct {
	Dir       string
	Version   string // the judge's, for run.json
	Standings io.Writer
	Console   *progress.Console
}

// Options say what to play, and how.
type Options struct {
	Output
	Play  engine.Options
	Shard schedule.Shard
	Fresh bool
}

// Run plays the games that the folder doesn't hold yet, and publishes the
// results. If ctx is cancelled, it publishes those so far and returns its error.
func Run(ctx context.Context, s *setup.Setup, options Options) (err error) {
	// The sandbox can only hide a folder that exists. Begin explains a failure.
	_ = os.MkdirAll(options.Dir, 0o777)
	options.Play.Hidden = append(options.Play.Hidden, options.Dir, resultsDir(s))
	t, err := engine.Open(ctx, s, options.Play)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.Close()) }()
	var watched edits
	if t.Protection.Files { // or else a bot could write to its own folder
		if watched, err = watchEdits(ctx, s.Bots); err != nil {
			return err
		}
	}
	protection, err := json.Marshal(t.Protection)
	if err != nil {
		return err
	}
	run, err := store.Begin(options.Dir, s, store.Options{
		Version: options.Version, Shard: options.Shard, Fresh: options.Fresh, Protection: []json.RawMessage{protection},
	})
	if err != nil {
		return explainBegin(err, "restore that to go on with it, add --fresh to move it aside and start again, or choose another folder with --out")
	}
	defer func() { err = errors.Join(err, run.Close()) }()

	announce(run, options.Console)
	if err := play(ctx, t, run, watched, options.Console); err != nil && ctx.Err() == nil {
		next := "finished games are kept, and the same command goes on from there"
		if _, ok := errors.AsType[*external.Error](err); ok {
			next = "a changed referee needs --fresh, since it may rule differently"
		}
		return fmt.Errorf("%w\n(%s)", explainDisk(err), next)
	}
	if err := options.publish(run); err != nil {
		return explainDisk(err)
	}
	if run.Partial && ctx.Err() == nil {
		return watched.err(s.Bots)
	}
	if run.Partial {
		options.Console.Say("Interrupted after %s of %s. The same command goes on from there.", text.Number(run.Played), text.Count(run.Games, "game"))
		return ctx.Err()
	}
	return nil
}

func play(ctx context.Context, t *engine.Tournament, run *store.Writer, watched edits, console *progress.Console) error {
	began := time.Now()
	var played atomic.Int64
	stop := console.Watch(func(width int) string {
		n := int(played.Load())
		return progress.Games(run.Played+n, n, run.Games, time.Since(began), width)
	})
	err := t.Play(ctx, watched.without(run.Pending()), func(g schedule.Game, result *engine.Result) error {
		if watched.spoil(ctx, g, result.Record.Seats) {
			return nil
		}
		played.Add(1)
		return run.Add(result.Record, result.Logs)
	})
	stop()
	if n, elapsed := int(played.Load()), time.Since(began); n > 0 && err == nil {
		console.Say("Played %s in %s (%s).", text.Count(n, "game"), progress.Duration(elapsed), progress.Rate(n, elapsed))
	}
	for _, warning := range run.LogWarnings() {
		console.Warn(warning)
	}
	return err
}

// publish writes the tables and the report, and prints the standings.
func (o Output) publish(run *store.Writer) error {
	var summary *tables.Summary
	err := run.Finish(func(run *store.Run) (err error) {
		if summary, err = tables.Write(run); err != nil {
			return err
		}
		return report.Write(run, summary)
	})
	if err != nil {
		return err
	}
	if err := summary.Print(o.Standings); err != nil {
		return err
	}
	o.Console.Say("\nResults are in %s: open report.html, or the CSV files.", text.Line(run.Dir))
	return nil
}

func explainBegin(err error, onConflict string) error {
	if _, ok := errors.AsType[*store.Conflict](err); ok {
		return fmt.Errorf("%w; %s", err, onConflict)
	}
	return explainDisk(err)
}

func explainDisk(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return fmt.Errorf("%w: make room on that disk; no bot is blamed", err)
	}
	return err
}
