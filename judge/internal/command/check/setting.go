package check

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/arena"
	"botarena/judge/internal/bot"
	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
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
		c.setup, err = plainSetup(cmp.Or(c.Game, games.Names()[0]), bot.Real(here))
	} else {
		c.setup, err = arena.Load(ctx, c.Arena, arena.Options{Seed: checkSeed, AnyBots: true})
	}
	if err != nil {
		return err
	}
	if c.setup.Python = cmp.Or(c.Python, c.setup.Python); strings.Contains(c.Python, "/") {
		c.setup.Python = bot.Resolve(here, c.Python)
	}
	if c.bot, err = c.findBot(); err == nil && c.bot.Build == nil {
		err = bot.HostFor(c.setup).CheckSingle(c.bot.Path)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", text.Line(c.Bot), err)
	}
	c.setup.Bots = []*setup.Bot{c.bot}
	return nil
}

func plainSetup(name, dir string) (*setup.Setup, error) {
	rules := games.Lookup(strings.ToLower(name))
	if rules == nil {
		return nil, fmt.Errorf("there is no game %q: choose %s, or name an arena that has its referee with --arena", name, text.Or(games.Names()))
	}
	return &setup.Setup{
		File: filepath.Join(dir, "arena.yaml"), Game: rules.Spec(), Seed: checkSeed, Cells: []game.Params{rules.Spec().Defaults()},
		Limits: setup.DefaultLimits, Sandbox: sandbox.Auto, Python: bot.DefaultPython,
	}, nil
}

// findBot prefers the arena's own entry for a bot, which has its files and env.
func (c *checker) findBot() (*setup.Bot, error) {
	declared, err := bot.HostFor(c.setup).Declare(c.Bot, c.Adapter)
	if c.Adapter != "" && c.Adapter != bot.Course {
		return nil, err
	}
	listed := c.setup.Bot(bot.CleanName(c.Bot))
	if err == nil && declared.Path != "" {
		if i := slices.IndexFunc(c.setup.Bots, func(b *setup.Bot) bool { return b.Path == declared.Path }); i >= 0 {
			listed = c.setup.Bots[i]
		} else if listed != nil && listed.Builtin != "" {
			listed = nil
		}
	}
	if listed != nil {
		listed.Adapter = cmp.Or(c.Adapter, listed.Adapter)
		return listed, nil
	}
	if err != nil && c.Arena != "" {
		return nil, fmt.Errorf("the arena has no bot of that name that can be launched, and %w", err)
	}
	return declared, err
}
