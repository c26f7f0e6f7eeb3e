package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/arena"
	"botarena/judge/internal/command/compare"
	"botarena/judge/internal/command/run"
	"botarena/judge/internal/engine"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "play two bots on the same deals until it is clear whether a change helped",
		ArgsUsage: "ARENA NEW OLD",
		Description: "NEW and OLD are two of the arena's bots, by name or path. They take the same\n" +
			"seats against the same opponents, on as many deals as it takes. The verdict on\n" +
			"NEW is better, worse, same (within the margin) or undecided (out of games), and\n" +
			"each exits with 0.\n\n" +
			"Example: judge compare arena.yaml mybot-v2 mybot-v1",
		Flags: playFlags(
			&cli.Float64Flag{Name: "margin", Usage: "count a difference of up to `POINTS` a game as none", DefaultText: "5% of a score's standard deviation"},
			&cli.IntFlag{Name: "max-games", Usage: "give up after `N` games", Value: compare.DefaultBudget},
			switchFlag("json", "write the result as JSON"),
		),
		Action: compareBots,
	}
}

func compareBots(c *cli.Context) error {
	if err := expectArguments(c, 3, 3); err != nil {
		return err
	}
	options := compare.Options{New: c.Args().Get(1), Old: c.Args().Get(2), Budget: c.Int("max-games")}
	if margin := c.Float64("margin"); !(margin >= 0) || math.IsInf(margin, 0) {
		return fmt.Errorf("--margin must be 0 or more points, not %v", margin)
	} else if c.IsSet("margin") {
		options.Margin = &margin
	}
	s, err := prepareComparison(c, options)
	if err != nil {
		return err
	}
	comparison, err := compare.New(s, options)
	if err != nil {
		return err
	}
	results := filepath.Dir(filepath.Dir(run.DefaultDir(s, schedule.Shard{})))
	t, err := engine.Open(c.Context, s, playOptions(c, results))
	if err != nil {
		return err
	}
	stop := console.Watch(func(int) string { return comparison.Result().Status() })
	err = errors.Join(comparison.Run(c.Context, t), t.Close())
	stop()
	if err != nil && c.Context.Err() == nil {
		return err
	}
	return errors.Join(err, printOrEncode(c, comparison.Result()))
}

func prepareComparison(c *cli.Context, options compare.Options) (*setup.Setup, error) {
	seed, err := chosenSeed(c)
	if err != nil {
		return nil, err
	}
	loading := arena.Options{Seed: seed, AnyBots: true, Warn: console.Warn, Log: console}
	s, err := arena.Load(c.Context, c.Args().First(), loading)
	if err != nil {
		return nil, err
	}
	if _, err := compare.New(s, options); err != nil { // before any slow build
		return nil, err
	}
	return s, arena.Prepare(c.Context, s, loading)
}
