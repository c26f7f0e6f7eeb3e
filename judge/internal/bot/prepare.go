package bot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"botarena/judge/internal/bot/builtin"
	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/textfile"
)

// Options say how to prepare a setup's bots. All may be left out.
type Options struct {
	NoBuild bool
	// AnyBots lets there be fewer bots than seats, for a caller that seats its own.
	AnyBots bool
	Warn    func(string)
	Log     io.Writer // gets the output and progress of builds
}

// Prepare makes the bots of a loaded setup ready to play: it runs their builds,
// finds their interpreters and hashes them. A bot from a drop folder that can't
// be launched moves to LeftOut, with a warning; any other is a mistake.
func (r *Resolver) Prepare(ctx context.Context, s *setup.Setup, options Options) error {
	name := s.File
	if here, err := os.Getwd(); err == nil {
		name = Shown(".", access.Real(here), s.File)
	}
	var mistakes textfile.Mistakes
	wrong := func(text string) {
		if mistake := (textfile.Mistake{File: name, Text: text}); !slices.Contains(mistakes, mistake) {
			mistakes = append(mistakes, mistake)
		}
	}
	// All builds come first, since one may make the files of several bots.
	unbuilt := map[*setup.Bot]error{}
	if !options.NoBuild {
		unbuilt = Build(ctx, s, options.Log)
	}
	var refusals, refusedOpponents []Refusal
	for _, b := range s.AllBots() {
		err := unbuilt[b]
		if err == nil && b.Hash == "" {
			err = r.Ready(ctx, b)
		}
		switch _, ofMachine := errors.AsType[MachineError](err); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
		case ofMachine:
			wrong(err.Error())
		case r.Dropped(b) && b.Build == nil && slices.Contains(s.Opponents, b):
			refusedOpponents = append(refusedOpponents, Refusal{b, Shown(name, filepath.Dir(s.File), b.Path), err})
		case r.Dropped(b) && b.Build == nil:
			refusals = append(refusals, Refusal{b, Shown(name, filepath.Dir(s.File), b.Path), err})
		default:
			wrong("the bot " + b.Name + ": " + err.Error())
		}
	}
	if len(mistakes) > 0 {
		return mistakes
	}
	refused := func(b *setup.Bot) bool { return b.Hash == "" }
	s.Bots, s.Opponents = slices.DeleteFunc(s.Bots, refused), slices.DeleteFunc(s.Opponents, refused)
	LeaveOut(s, refusals, options.Warn)
	PassOver(refusedOpponents, options.Warn)
	if len(refusedOpponents) > 0 && !s.IsGauntlet() {
		wrong(ErrNoOpponents.Error())
	} else if err := CheckSeats(s); err != nil && len(refusals) > 0 && !options.AnyBots {
		wrong(err.Error())
	}
	return mistakes.Err()
}

// ErrNoOpponents keeps a gauntlet from turning into a round robin unasked.
var ErrNoOpponents = errors.New("opponents has no bot that can play: add one, or remove opponents to have the bots play each other")

// PassOver warns of opponents that can't be launched. They are nobody's
// submissions, so the setup keeps no record of them.
func PassOver(refusals []Refusal, warn func(string)) {
	for _, r := range refusals {
		if warn != nil {
			warn(text.Line(fmt.Sprintf("%s is left out of the opponents: %v", r.Label, r.Why)))
		}
	}
}

// CheckSeats says how to fill the seats, if there are too few bots for a game.
func CheckSeats(s *setup.Setup) error {
	members := len(s.Members())
	missing := s.Game.Seats - members
	switch {
	case s.IsGauntlet() && len(s.Bots) == 0:
		return errors.New("the opponents have nobody to play: add a bot under bots")
	case s.IsGauntlet() || missing <= 0:
		return nil
	}
	has := text.Count(members, "bot")
	if members < len(s.Bots) {
		has += " besides guests"
	}
	example := "- {path: bot.py, name: copy}"
	if slices.Contains(builtin.Kinds(s.Game.Name), "random") {
		example = "- {builtin: random, name: random-2}"
	}
	return fmt.Errorf("%s has %s, and the arena has %s: add %d more under bots; one bot can be listed under several names, like %s",
		s.Game.Name, text.Count(s.Game.Seats, "seat"), has, missing, example)
}
