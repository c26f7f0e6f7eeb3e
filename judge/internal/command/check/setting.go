package check

import (
	"cmp"
	"context"
	"os"
	"strings"

	"botarena/judge/internal/arena"
	"botarena/judge/internal/bot"
	"botarena/judge/internal/command"
	"botarena/judge/internal/games"
)

// checkSeed stands in for an arena's own, since a check shows what was dealt.
const checkSeed = "judge check"

// settle finds the game, the limits and the bot.
func (c *checker) settle(ctx context.Context) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	if c.Arena == "" {
		c.setup, err = arena.Plain(cmp.Or(c.Game, games.Names()[0]))
	} else {
		c.setup, err = command.Load(ctx, c.Arena, arena.Options{Seed: checkSeed, AnyBots: true})
	}
	if err != nil {
		return err
	}
	if c.setup.Python = cmp.Or(c.Python, c.setup.Python); strings.Contains(c.Python, "/") {
		c.setup.Python = bot.Resolve(here, c.Python)
	}
	found, err := bot.ResolverFor(c.setup).FindAll(c.setup, c.Bot, c.Adapter)
	if err != nil {
		return err
	}
	c.bot = found[0]
	c.setup.Seed, c.setup.Reuse, c.setup.Bots, c.setup.Opponents = checkSeed, false, found[:1], nil
	return nil
}
