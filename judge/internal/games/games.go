// Package games lists the games that ship inside the judge.
package games

import (
	"botarena/judge/internal/game"
	"botarena/judge/internal/games/clock"
	"botarena/judge/internal/games/fourcards"
	"botarena/judge/internal/games/memory"
)

// All returns every game, the main one first.
func All() []game.Game {
	return []game.Game{
		clock.Game{},
		memory.Game{},
		fourcards.Game{},
	}
}

// Lookup returns the game of that name, or nil.
func Lookup(name string) game.Game {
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
