package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/testkit/runtest"
)

const hardTrials = 400

// A hardCase is invented scores whose true figures are known, and hard to see in a few deals.
type hardCase struct {
	name        string
	seats, bots int
	scores      *game.Range
	seat        func(random *rand.Rand, g schedule.Game, seat int) record.Seat
	// right reports whether a run's tables claim nothing false.
	right func(*standings.Summary) bool
}

// hardTables measures the tables on rare losses, repeated games, bots that never win, and a class.
func hardTables() {
	sizes := []int{10, 30, 100, 400}
	headings := []string{"case"}
	for _, size := range sizes {
		headings = append(headings, strconv.Itoa(size)+" deals")
	}
	table(fmt.Sprintf("Tables that claim nothing false, of %d each", hardTrials), headings...)
	cases := slices.Concat(rareLosses(20), rareLosses(50), rareLosses(100))
	for _, c := range append(cases, repeatedGames(), seldomWins(), closeClass()) {
		cells := []string{c.name}
		for _, size := range sizes {
			cells = append(cells, c.measure(size))
		}
		row(cells...)
	}
}

func (c hardCase) measure(deals int) string {
	names := []string{subject}
	for len(names) < c.bots {
		names = append(names, fmt.Sprintf("other-%02d", len(names)))
	}
	s := runtest.Setup(c.seats, deals, names...)
	s.Game.Range, s.Referee = c.scores, &setup.Referee{}
	games, random := slices.Collect(schedule.Games(s, schedule.Shard{})), stream(c.name, deals)
	return rate(hardTrials, func() bool {
		tally := standings.NewTally(s)
		for _, g := range games {
			seats := make([]record.Seat, len(g.Bots))
			for seat := range seats {
				seats[seat] = c.seat(random, g, seat)
			}
			tally.Add(schedule.Result{Game: g, Seats: seats})
		}
		return c.right(tally.Summary())
	})
}

func subjectIn(summary *standings.Summary) standings.Standing {
	all := summary.Cells[0].Standings
	return all[slices.IndexFunc(all, func(s standings.Standing) bool { return s.Bot == subject })]
}

// rareLosses has a subject that usually leads by 1, but loses so much on one deal in
// so many that it is just the worse bot.
func rareLosses(oneIn int) []hardCase {
	n := float64(oneIn)
	truth, worst := -0.01, 1-1.01*n
	c := hardCase{seats: 1, bots: 2, scores: &game.Range{Min: worst, Max: 2}}
	c.seat = func(random *rand.Rand, g schedule.Game, _ int) record.Seat {
		noise := 2*random.Float64() - 1
		switch {
		case g.Bots[0].Name != subject:
			return record.Seat{Score: noise}
		case random.IntN(oneIn) == 0:
			return record.Seat{Score: worst}
		}
		return record.Seat{Score: 1 + noise}
	}
	interval, mark := c, c
	interval.name = fmt.Sprintf("a loss on 1 deal in %d: the interval", oneIn)
	interval.right = func(summary *standings.Summary) bool {
		score := subjectIn(summary).Score
		return score.Low <= truth && truth <= score.High
	}
	mark.name = fmt.Sprintf("a loss on 1 deal in %d: the mark and places", oneIn)
	mark.right = func(summary *standings.Summary) bool {
		return !isClear(subjectIn(summary).Lead) && subjectIn(summary).Places.Worst == 2
	}
	return []hardCase{interval, mark}
}

// repeatedGames has the subject win the one game that there is, from either seat.
func repeatedGames() hardCase {
	return hardCase{"two games, repeated: the marks", 2, 2, nil,
		func(_ *rand.Rand, g schedule.Game, seat int) record.Seat {
			if g.Bots[seat].Name == subject {
				return record.Seat{Score: 1, Digest: 1}
			}
			return record.Seat{Digest: 2}
		},
		func(summary *standings.Summary) bool {
			return !isClear(subjectIn(summary).Lead) && !isClear(summary.Ratings[0].Lead) && !summary.Cells[0].HeadToHead[0].Clear
		},
	}
}

// seldomWins has a subject that most runs never see win.
func seldomWins() hardCase {
	const oneIn = 1000
	truth := 1500 - 200*math.Log10(oneIn-1)
	return hardCase{"a bot that wins 1 deal in 1,000: the rating", 1, 2, nil,
		func(random *rand.Rand, g schedule.Game, _ int) record.Seat {
			switch {
			case g.Bots[0].Name != subject:
				return record.Seat{Score: 1}
			case random.IntN(oneIn) == 0:
				return record.Seat{Score: 2}
			}
			return record.Seat{}
		},
		func(summary *standings.Summary) bool {
			rating := summary.Ratings[1]
			return rating.Low <= truth && truth <= rating.High
		},
	}
}

// closeClass has a subject that is the best by next to nothing, the hardest place to keep in a range.
func closeClass() hardCase {
	return hardCase{"25 bots that are all but equal: the places", 1, 25, nil,
		func(random *rand.Rand, g schedule.Game, _ int) record.Seat {
			return record.Seat{Score: runtest.Luck(g, 4) + random.NormFloat64()}
		},
		func(summary *standings.Summary) bool { return subjectIn(summary).Places.Best == 1 },
	}
}
