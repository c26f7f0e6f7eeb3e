package fourcards

import (
	"fmt"

	"botarena/judge/internal/game"
)

// A guide plays the accepted flips on a round of its own.
type guide struct{ *round }

// Guide implements game.Guided.
func (Rules) Guide(deal game.Deal) game.Guide { return guide{newRound(deal)} }

func (guide) Asked(int, []byte) []game.Move { return nil }

func (g guide) Answered(_ int, reply game.Reply) []game.Move {
	g.flip(reply)
	return []game.Move{{Words: "flips " + nameCorners(g.corners(g.flips[len(g.flips)-1]))}}
}

func (g guide) Intro() string {
	return g.aim() + "\nYou are the gnome, and blind. After each flip, a goblin turns the table as it likes."
}

func (g guide) Prompt(int) (board, question string) {
	board = fmt.Sprintf("Move %d of at most %d. %s\n%s\n", len(g.flips)+1, g.limit, legend, possibleLine(g.distinct(g.possible[len(g.flips)])))
	return board, fmt.Sprintf("Corners to flip (like 0 %d, all or none)", g.cards/2)
}

func (g guide) Read(_ int, typed string) (any, error) {
	corners, err := game.ReadIndexes(typed, "corner", g.cards)
	return map[string]any{"flip": corners}, err
}
