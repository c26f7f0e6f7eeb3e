package check

import (
	"context"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/setup"
)

// checkSeed stands in for an arena's own, since a check shows what was dealt.
const checkSeed = "judge check"

// settle finds the game, the limits and the bot.
func (c *checker) settle(ctx context.Context) (err error) {
	c.Seed = checkSeed
	if c.setup, err = c.Load(ctx); err != nil {
		return err
	}
	found, err := bot.ResolverFor(c.setup).FindAll(c.setup, c.Bot, c.Adapter)
	if err != nil {
		return err
	}
	c.bot = found[0]
	c.setup.Reuse, c.setup.Bots, c.setup.Opponents = setup.NoReuse, found[:1], nil
	return nil
}
