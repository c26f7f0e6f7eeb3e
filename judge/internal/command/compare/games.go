package compare

import (
	"fmt"
	"iter"
	"slices"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
)

// A fixture says which games a comparison plays. A round is the deals with one
// number, over all cells; on each, both bots take every seat.
type fixture struct {
	setup *setup.Setup
	// The candidates are copies, so that the old bot as a candidate can be told
	// from the old bot as an opponent.
	candidates [sides]*setup.Bot
	opponents  []*setup.Bot
	fileDeals  [][]schedule.Deal // by cell
}

func newFixture(s *setup.Setup, newWord, oldWord string) (*fixture, error) {
	f := &fixture{setup: s}
	for side, word := range [sides]string{newWord, oldWord} {
		b, err := bot.ResolverFor(s).Find(s, word, "")
		if err != nil {
			return nil, err
		}
		f.candidates[side] = new(*b)
	}
	newName, oldName := f.candidates[newSide].Name, f.candidates[oldSide].Name
	if newName == oldName {
		return nil, fmt.Errorf("%q is given as both NEW and OLD: list the other version in the arena under a name of its own", newName)
	}
	f.opponents = slices.DeleteFunc(slices.Clone(s.Bots), func(bot *setup.Bot) bool { return bot.Name == newName || bot.Name == oldName })
	if len(f.opponents) == 0 {
		f.opponents = []*setup.Bot{s.Bot(oldName)}
	}
	if s.DealsFile != "" {
		for cell := range s.Cells {
			f.fileDeals = append(f.fileDeals, slices.Collect(schedule.Deals(s, cell)))
		}
	}
	return f, nil
}

// deals lists a round's deals, which run out only if they come from a file.
func (f *fixture) deals(round int) (deals []schedule.Deal) {
	for cell := range f.setup.Cells {
		if f.fileDeals == nil {
			deals = append(deals, schedule.Generated(f.setup, cell, round))
		} else if round <= len(f.fileDeals[cell]) {
			deals = append(deals, f.fileDeals[cell][round-1])
		}
	}
	return deals
}

// size is the number of games in a round.
func (f *fixture) size(round int) int { return len(f.deals(round)) * f.setup.Game.Seats * sides }

// games yields whole rounds, for as long as they fit the budget.
func (f *fixture) games(budget int) iter.Seq[schedule.Game] {
	return func(yield func(schedule.Game) bool) {
		for round := 1; ; round++ {
			size := f.size(round)
			if budget -= size; size == 0 || budget < 0 {
				return
			}
			for _, deal := range f.deals(round) {
				others := f.others(deal)
				for seat := range f.setup.Game.Seats {
					for _, candidate := range f.candidates {
						if !yield(deal.Seat(slices.Insert(slices.Clone(others), seat, candidate))) {
							return
						}
					}
				}
			}
		}
	}
}

// others draws a deal's opponents. If there are too few, some take several seats.
func (f *fixture) others(deal schedule.Deal) []*setup.Bot {
	drawn := seed.Draw(deal.Seed.Sub("opponents").Rand(), slices.Clone(f.opponents), len(f.opponents))
	others := make([]*setup.Bot, f.setup.Game.Seats-1)
	for i := range others {
		others[i] = drawn[i%len(drawn)]
	}
	return others
}

// role finds the candidate in one of the fixture's games.
func (f *fixture) role(g schedule.Game) (side, seat int) {
	if seat = slices.Index(g.Bots, f.candidates[newSide]); seat >= 0 {
		return newSide, seat
	}
	return oldSide, slices.Index(g.Bots, f.candidates[oldSide])
}
