// Package check takes one bot through named steps, as its author would want
// before handing it in.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"botarena/judge/internal/command"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/progress"
)

// Options say what to check. All but Bot, Out and Console may be left out.
type Options struct {
	command.Setting
	Bot     string // as for bot.Resolver.Find
	Adapter string
	Out     io.Writer
	Console *progress.Console
}

// A Verdict is how a step went, or the worst of them.
type Verdict int

const (
	Passed Verdict = iota + 1
	Warned         // it can play, but something may cost it
	Failed
)

var marks = map[Verdict]string{Passed: "ok", Warned: "WARN", Failed: "FAIL"}

// A finding is a step's verdict, with a line about it and then any evidence.
type finding struct {
	verdict  Verdict
	summary  string
	evidence []string
}

func passed(format string, args ...any) finding {
	return finding{verdict: Passed, summary: fmt.Sprintf(format, args...)}
}

// A step's error is the judge's or the machine's, never the bot's.
type step struct {
	name string
	run  func(context.Context) (finding, error)
}

// startUp is the step that plays the first game, which the next one judges.
const startUp = "start-up"

func (s step) status(elapsed time.Duration) string {
	doing := s.name
	if doing == startUp {
		doing += " and first game"
	}
	return fmt.Sprintf("%s: %s so far", doing, progress.Duration(elapsed))
}

type checker struct {
	Options
	setup    *setup.Setup
	bot      *setup.Bot
	opponent *setup.Bot // the bot itself, where the game has no random builtin
	session  *command.Session
	trials   []*trial // the games that it finished
	varies   bool     // whether it played one game in two ways
}

// Run writes a line for each step to Out, and stops at the first that fails.
func Run(ctx context.Context, options Options) (worst Verdict, err error) {
	c := &checker{Options: options}
	if err := c.settle(ctx); err != nil {
		return 0, err
	}
	if c.session, err = command.Open(ctx, c.setup, command.Options{Jobs: 1, Warn: c.warn}); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, c.session.Close()) }()
	limits := c.setup.Limits
	c.printf("Checking %s at %s, with startup %v, move %v, bank %v and memory %s.\n\n",
		c.bot.Name, c.setup.Game.Name, limits.Startup, limits.Move, limits.Bank, text.Bytes(limits.Memory))

	warnings := 0
	for _, step := range c.steps() {
		found, err := c.take(ctx, step)
		if err != nil {
			return 0, err
		}
		c.show(step.name, found)
		switch worst = max(worst, found.verdict); found.verdict {
		case Failed:
			c.printf("%s failed at %q. Mend that, and check again.\n", c.bot.Name, step.name)
			return Failed, nil
		case Warned:
			warnings++
		}
	}
	if warnings > 0 {
		c.printf("\n%s can play, with %s.\n", c.bot.Name, text.Count(warnings, "warning"))
	} else {
		c.printf("\n%s passed every step.\n", c.bot.Name)
	}
	return worst, nil
}

func (c *checker) take(ctx context.Context, s step) (finding, error) {
	began := time.Now()
	defer c.Console.Watch(func(int) string { return s.status(time.Since(began)) })()
	return s.run(ctx)
}

func (c *checker) show(name string, found finding) {
	c.printf("%-4s  %-12s  %s\n", marks[found.verdict], name, text.Line(found.summary))
	for _, block := range found.evidence {
		c.printf("\n      %s\n", strings.ReplaceAll(block, "\n", "\n      "))
	}
	if len(found.evidence) > 0 || found.verdict == Failed {
		c.printf("\n")
	}
}

func (c *checker) printf(format string, args ...any) {
	io.WriteString(c.Out, text.Block(fmt.Sprintf(format, args...)))
}

// warn passes over what the step on reuse says in its own words.
func (c *checker) warn(warning string) {
	if c.setup.Reuse == setup.NoReuse {
		c.Console.Warn(warning)
	}
}
