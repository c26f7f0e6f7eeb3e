package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/arena"
	"botarena/judge/internal/command/run"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/store"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "play an arena's games, write the results and print the standings",
		ArgsUsage: "ARENA",
		Description: "Games that the run's folder already holds are not played again, so the same\n" +
			"command goes on after an interruption, or adds a late bot.\n\n" +
			"Example: judge run arena.yaml --seed 2",
		Flags: playFlags(
			&cli.StringFlag{Name: "out", Usage: "put the run in `DIR`", DefaultText: "results/<arena>/seed-<seed>", TakesFile: true},
			switchFlag("dry-run", "check the arena and count its games, without building or playing"),
			switchFlag("fresh", "move the folder's old run aside and start again"),
			&cli.StringFlag{Name: "shard", Usage: "play share `I/N` of the games, for 'judge merge'"},
			switchFlag("build-only", "build and check the bots, without playing"),
			switchFlag("no-build", "use the bots as they were last built"),
		),
		Action: runArena,
	}
}

func runArena(c *cli.Context) error {
	if err := expectArguments(c, 1, 1); err != nil {
		return err
	}
	var shard schedule.Shard
	if c.IsSet("shard") {
		var err error
		if shard, err = schedule.ParseShard(c.String("shard")); err != nil {
			return fmt.Errorf("--shard: %w", err)
		}
	}
	s, options, err := readArena(c, c.Args().First())
	if err != nil {
		return err
	}
	tooLarge := run.CheckSize(s)
	if c.Bool("dry-run") {
		if tooLarge != nil {
			console.Warn(tooLarge.Error())
		}
		_, err := fmt.Fprintln(c.App.Writer, run.Describe(s, shard))
		return err
	}
	if tooLarge != nil {
		return tooLarge
	}
	dir := cmp.Or(c.String("out"), run.DefaultDir(s, shard))
	// Building would replace files under a judge that is already playing there.
	if err := store.CheckUnlocked(dir); err != nil {
		return err
	}
	if err := arena.Prepare(c.Context, s, options); err != nil || c.Bool("build-only") {
		return err
	}
	return run.Run(c.Context, s, run.Options{
		Output: output(c, dir),
		Play:   playOptions(c),
		Shard:  shard,
		Fresh:  c.Bool("fresh"),
	})
}

func output(c *cli.Context, dir string) run.Output {
	return run.Output{Dir: dir, Version: version(), Standings: c.App.Writer, Console: console}
}
