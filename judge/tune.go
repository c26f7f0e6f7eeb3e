package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/command/tune"
)

func tuneCommand() *cli.Command {
	return &cli.Command{
		Name:      "tune",
		Usage:     "search for the best values of a bot's variables",
		ArgsUsage: "ARENA BOT",
		Description: "The bot's entry in the arena gives the ranges, like\n" +
			"  tune: {WAIT: {min: 0, max: 100}, MODE: [fast, deep]}\n" +
			"and the bot reads them from its environment. The choice is tested against the\n" +
			"entry's env on unseen deals. The verdict is better, worse, same or undecided, and\n" +
			"each exits with 0. After Ctrl-C, the same command goes on.\n\n" +
			"Example: judge tune arena.yaml mybot --games 5000",
		Flags: playFlags(
			&cli.IntFlag{Name: "games", Aliases: []string{"max-games"}, Usage: "play at most `N` games, the test included", Value: tune.DefaultBudget},
			jsonFlag(),
		),
		Action: tuneBot,
	}
}

func tuneBot(c *cli.Context) error {
	if err := expectArguments(c, 2, 2); err != nil {
		return err
	}
	s, err := readArena(c, c.Args().First(), true)
	if err != nil {
		return err
	}
	result, err := tune.Run(c.Context, s, c.Args().Get(1), c.Int("games"), playOptions(c), console)
	if result == nil {
		return err
	}
	return errors.Join(err, printOrEncode(c, result))
}
