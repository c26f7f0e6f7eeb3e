package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/command/compare"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "play two bots on the same deals until it is clear whether a change helped",
		ArgsUsage: "ARENA NEW OLD",
		Description: "NEW and OLD are names from the arena, paths or builtins' kinds. They take the same\n" +
			"seats against the same opponents, on as many deals as it takes. The verdict on\n" +
			"NEW is better, worse, same (within the margin) or undecided (out of games), and\n" +
			"each exits with 0.\n\n" +
			"Example: judge compare arena.yaml mybot-v2 mybot-v1",
		Flags: playFlags(
			&cli.Float64Flag{Name: "margin", Usage: "count a difference of up to `POINTS` a game as none", DefaultText: "5% of a score's standard deviation"},
			&cli.IntFlag{Name: "max-games", Aliases: []string{"games"}, Usage: "play at most `N` games", Value: compare.DefaultBudget},
			jsonFlag(),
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
	s, err := readArena(c, c.Args().First(), true)
	if err != nil {
		return err
	}
	result, err := compare.Run(c.Context, s, options, playOptions(c), console)
	if result == nil {
		return err
	}
	return errors.Join(err, printOrEncode(c, result))
}
