// Package games lists the games that ship inside the judge.
package games

import (
	"fmt"

	"botarena/judge/internal/game"
	"botarena/judge/internal/games/clock"
	"botarena/judge/internal/games/fourcards"
	"botarena/judge/internal/games/memory"
	"botarena/judge/internal/record"
	"botarena/judge/internal/setup"
)

// All returns every game, the main one first.
func All() []game.Rules {
	return []game.Rules{
		clock.Rules{},
		memory.Rules{},
		fourcards.Rules{},
	}
}

// Lookup returns the game of that name, or nil.
func Lookup(name string) game.Rules {
	for _, g := range All() {
		if g.Spec().Name == name {
			return g
		}
	}
	return nil
}

// Names lists the games' names.
func Names() []string {
	var names []string
	for _, g := range All() {
		names = append(names, g.Spec().Name)
	}
	return names
}

// RangeIn is the possible scores of every game in a cell, or nil if they are not known.
func RangeIn(spec game.Spec, cell game.Params) *game.Range {
	if rules, ok := Lookup(spec.Name).(game.Ranged); ok {
		return new(rules.RangeIn(cell))
	}
	return spec.Range
}

// Replay rebuilds every line of one of a setup's games.
func Replay(s *setup.Setup, deal game.Deal, rec *record.Record) (*record.Transcript, error) {
	rules := Lookup(s.Game.Name)
	if s.Referee != nil {
		rules = nil
	} else if rules == nil {
		return nil, fmt.Errorf("this judge doesn't know the game %q: use a newer one", s.Game.Name)
	}
	return rec.Replay(s.Game, rules, deal, s.Limits)
}
