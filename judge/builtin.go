package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/bot/builtin"
	"botarena/judge/internal/games"
	"botarena/judge/internal/text"
)

func builtinCommand() *cli.Command {
	return &cli.Command{
		Name:        "builtin",
		Usage:       "be one of the built-in bots, on stdin and stdout",
		ArgsUsage:   "GAME KIND",
		Description: "Example: judge replay results/arena/seed-1 g3fa2 --seat 0 --lines | judge builtin clock greedy",
		// Only mistakes get this far.
		Action: func(c *cli.Context) error {
			if err := expectArguments(c, 2, 2); err != nil {
				return err
			}
			name, kind := c.Args().Get(0), c.Args().Get(1)
			if games.Lookup(name) == nil {
				return fmt.Errorf("there is no game %q: choose %s", name, text.Or(games.Names()))
			}
			return fmt.Errorf("%s has no builtin %q: choose %s", name, kind, text.Or(builtin.Kinds(name)))
		},
	}
}

// runIfBuiltin comes before all other set-up, since it runs for every game
// that a builtin plays.
func runIfBuiltin(args []string) {
	if len(args) == 3 && args[0] == "builtin" {
		if bot, found := builtin.Lookup(args[1], args[2]); found {
			bot.Main()
			os.Exit(exitDone)
		}
	}
}
