package arena

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text/textfile"
)

// Prepare makes the bots of a loaded setup ready to play: it runs their builds,
// finds their interpreters and hashes them. A bot from a drop folder that can't
// be launched moves to LeftOut, with a warning; any other is a mistake.
func Prepare(ctx context.Context, s *setup.Setup, options Options) error {
	host, name := bot.HostFor(s), s.File
	if here, err := os.Getwd(); err == nil {
		name = shown(".", bot.Real(here), s.File)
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
	var ready []*setup.Bot
	var refusals []refusal
	for _, b := range s.Bots {
		err := unbuilt[b]
		if err == nil && b.Hash == "" {
			err = host.Ready(ctx, b)
		}
		switch _, ofHost := errors.AsType[bot.HostError](err); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			ready = append(ready, b)
		case ofHost:
			wrong(err.Error())
		case host.Dropped(b) && b.Build == nil:
			refusals = append(refusals, refusal{b, shown(name, filepath.Dir(s.File), b.Path), err})
		default:
			wrong("the bot " + b.Name + ": " + err.Error())
		}
	}
	if len(mistakes) > 0 {
		return mistakes
	}
	s.Bots = ready
	options.leaveOut(s, refusals)
	if err := checkSeats(s); err != nil && len(refusals) > 0 && !options.AnyBots {
		wrong(err.Error())
	}
	return mistakes.Err()
}
