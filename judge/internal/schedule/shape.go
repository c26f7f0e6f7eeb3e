package schedule

import (
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
)

// A Shape is how a cell's seats are shared out. A side is what one bot must
// fill: a team or, without teams or with mixed partners, a seat.
type Shape struct {
	Sides int
	// Bots is the size of a lineup. If it is below Sides, there are copies.
	Bots int

	sideOf []int // by seat; sides are numbered in the order of their first seats
}

// ShapeOf is the shape of the setup's games in a cell, which need not be its own.
func ShapeOf(s *setup.Setup, cell game.Params) Shape {
	shape := shapeAgainstOpponents(s, cell)
	if s.Copies == setup.FillSeats && !s.IsGauntlet() {
		shape.Bots = max(1, min(shape.Sides, len(s.Members())))
	}
	return shape
}

// shapeAgainstOpponents is for a bot whose opponents repeat to fill the seats.
func shapeAgainstOpponents(s *setup.Setup, cell game.Params) Shape {
	var shape Shape
	var teams []int // by side
	for seat := range s.Game.SeatsIn(cell) {
		team := s.Game.TeamOf(seat)
		side := slices.Index(teams, team)
		if side < 0 || team == 0 || s.MixedPartners {
			side, teams = len(teams), append(teams, team)
		}
		shape.sideOf = append(shape.sideOf, side)
	}
	shape.Sides, shape.Bots = len(teams), max(1, len(teams)/max(1, s.Copies))
	return shape
}

// BotsNeeded is how many bots, besides guests, a round robin takes to fill every cell.
func BotsNeeded(s *setup.Setup) int {
	if s.Copies == setup.FillSeats {
		return 1
	}
	cell := game.Params{game.SeatsParam: game.Int(s.MostSeats())}
	return ShapeOf(s, cell).Bots
}

// Seat lists the bots by seat. They take the sides in turn, and go round again
// if they are fewer.
func (s Shape) Seat(bots []*setup.Bot) []*setup.Bot {
	seated := make([]*setup.Bot, len(s.sideOf))
	for seat, side := range s.sideOf {
		seated[seat] = bots[side%len(bots)]
	}
	return seated
}
