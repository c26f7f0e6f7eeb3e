package schedule

import (
	"iter"
	"slices"

	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/setup"
)

// A Trial chooses games for candidates that need not be the setup's bots, a
// round at a time and with no set end. A round is the deals with one number,
// over all cells. On each, every candidate takes every seat against the same opponents.
type Trial struct {
	Opponents []*setup.Bot
	setup     *setup.Setup
	fileDeals [][]Deal // by cell
}

// NewTrial needs an opponent, unless the game has one seat.
func NewTrial(s *setup.Setup, opponents []*setup.Bot) *Trial {
	t := &Trial{Opponents: opponents, setup: s}
	if s.DealsFile != "" {
		for cell := range s.Cells {
			t.fileDeals = append(t.fileDeals, slices.Collect(Deals(s, cell)))
		}
	}
	return t
}

// Size is each candidate's number of games in a round, from 1. It is 0 once a
// deals file has run out.
func (t *Trial) Size(round int) int { return len(t.deals(round)) * t.setup.Game.Seats }

// Games yields a round's games. Each counts for its candidate's seat only.
func (t *Trial) Games(round int, candidates ...*setup.Bot) iter.Seq[Game] {
	return func(yield func(Game) bool) {
		for _, deal := range t.deals(round) {
			others := t.others(deal)
			for seat := range t.setup.Game.Seats {
				for _, candidate := range candidates {
					if !yield(deal.game(seating{bots: slices.Insert(slices.Clone(others), seat, candidate), only: []int{seat}})) {
						return
					}
				}
			}
		}
	}
}

func (t *Trial) deals(round int) (deals []Deal) {
	for cell := range t.setup.Cells {
		if t.fileDeals == nil {
			deals = append(deals, Generated(t.setup, cell, round))
		} else if round <= len(t.fileDeals[cell]) {
			deals = append(deals, t.fileDeals[cell][round-1])
		}
	}
	return deals
}

// others draws a deal's opponents. If there are too few, some take several seats.
func (t *Trial) others(deal Deal) []*setup.Bot {
	drawn := seed.Draw(deal.Seed.Sub("opponents").Rand(), slices.Clone(t.Opponents), len(t.Opponents))
	others := make([]*setup.Bot, t.setup.Game.Seats-1)
	for i := range others {
		others[i] = drawn[i%len(drawn)]
	}
	return others
}
