package play

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/bot/builtin"
	"botarena/judge/internal/command"
	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

const (
	// Me is the word for the person at the keyboard.
	Me     = "me"
	filler = "random"
)

// chooseBots fills every seat, and says which is the person's.
func chooseBots(s *setup.Setup, words []string, adapter string) (bots []*setup.Bot, person int, err error) {
	if words, err = fill(s, words); err != nil {
		return nil, 0, err
	}
	person, adapted := game.Everyone, false
	for seat, word := range words {
		b := &setup.Bot{Name: Me}
		switch first := slices.Index(words, word); {
		case word == Me && first < seat:
			err = errors.New("me can take only one seat, since one screen keeps no secrets: name a bot for the other")
		case word == Me:
			person = seat
		case first < seat:
			b = bots[first]
		case exists(word):
			b, err = bot.ResolverFor(s).Find(s, word, adapter)
			adapted = true
		default:
			b, err = bot.ResolverFor(s).Find(s, word, "")
		}
		if err != nil {
			return nil, 0, err
		}
		bots = append(bots, b)
	}
	if adapter != "" && !adapted {
		return nil, 0, errors.New("--adapter is for bots that are given by path, and there is none: leave it out")
	}
	return bots, person, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// fill names a bot for each empty seat.
func fill(s *setup.Setup, words []string) ([]string, error) {
	empty, word := s.Game.Seats-len(words), filler
	size := fmt.Sprintf("%s has %s, and you named %s", s.Game.Name, text.Count(s.Game.Seats, "seat"), text.Count(len(words), "bot"))
	switch {
	case empty < 0:
		return nil, fmt.Errorf("%s: leave out %d", size, -empty)
	case empty == 0 || s.Bot(filler) != nil:
	case s.Referee == nil && slices.Contains(builtin.Kinds(s.Game.Name), filler):
		word = "builtin:" + filler
	default:
		return nil, fmt.Errorf("%s: it has no %s bot to fill the others, so name %d more; one bot can take several seats", size, filler, empty)
	}
	return slices.Concat(words, slices.Repeat([]string{word}, empty)), nil
}

// prepare builds the seated bots, and no others, and makes them ready.
func prepare(ctx context.Context, session *command.Session, bots []*setup.Bot, person int, log io.Writer) error {
	s := session.Setup
	s.Bots, s.Opponents = nil, nil
	for seat, b := range bots {
		if seat != person && !slices.Contains(s.Bots, b) {
			s.Bots = append(s.Bots, b)
		}
	}
	unbuilt := bot.Build(ctx, s, log)
	for _, b := range s.Bots {
		err := unbuilt[b]
		if err == nil && b.Hash == "" {
			err = session.Bots.Ready(ctx, b)
		}
		if err != nil {
			return fmt.Errorf("the bot %s: %w", b.Name, err)
		}
	}
	return nil
}
