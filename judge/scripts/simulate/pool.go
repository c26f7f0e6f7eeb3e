package main

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/store"
)

// subject is the bot that the experiments follow.
const subject = "mine"

// A pool is one cell of a run, or cells that share their deals, standing in for all the deals there are.
type pool struct {
	name  string
	setup *setup.Setup
	deals []deal
}

// A deal is all the games on it.
type deal []schedule.Result

func readPools(dir string) ([]*pool, error) {
	run, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	var pools []*pool
	for _, cell := range run.Setup.Cells {
		single := *run.Setup
		single.Cells = []game.Params{cell}
		name, _, _ := strings.Cut(single.Game.Describe(cell), " ")
		pools = append(pools, &pool{single.Game.Name + " " + name, &single, make([]deal, single.Deals)})
	}
	for result, err := range run.Results() {
		if err != nil {
			return nil, err
		}
		games := &pools[result.Cell].deals[result.Deal.Number-1]
		result.Cell = 0
		*games = append(*games, result)
	}
	return pools, nil
}

func (p *pool) pick(random *rand.Rand) deal { return p.deals[random.IntN(len(p.deals))] }

func (p *pool) draw(random *rand.Rand, n int) []deal {
	deals := make([]deal, n)
	for i := range deals {
		deals[i] = p.pick(random)
	}
	return deals
}

// summarize takes some of the pool's deals for a run.
func (p *pool) summarize(deals []deal) *standings.Summary {
	tally := standings.NewTally(p.setup)
	for cell := range p.setup.Cells {
		for i, games := range deals {
			for _, result := range games {
				if result.Cell == cell {
					tally.Add(dealt(result, cell, i+1, uint64(i+1)))
				}
			}
		}
	}
	return tally.Summary()
}

// dealt moves a game to another deal, with a luck of its own.
func dealt(result schedule.Result, cell, number int, luck uint64) schedule.Result {
	result.Cell, result.Deal.Number = cell, number
	binary.BigEndian.PutUint64(result.Deal.Seed[:], luck)
	return result
}

// summarize takes cells of deals for a run. Runs with one runSeed share the
// luck of the deals in the same places.
func summarize(s *setup.Setup, runSeed uint32, cells ...[]deal) *standings.Summary {
	run := *s
	run.Cells = nil
	for cell := range cells {
		run.Cells = append(run.Cells, game.Params{"cell": game.Int(cell)})
	}
	tally, count := standings.NewTally(&run), uint32(0)
	for cell, deals := range cells {
		for i, games := range deals {
			count++
			for _, result := range games {
				tally.Add(dealt(result, cell, i+1, uint64(runSeed)<<32|uint64(count)))
			}
		}
	}
	return tally.Summary()
}

// scores are the subject's on a deal, by seat.
func (d deal) scores() []float64 {
	scores := make([]float64, len(d[0].Seats))
	for _, result := range d {
		if seat := slices.IndexFunc(result.Bots, func(bot *setup.Bot) bool { return bot.Name == subject }); seat >= 0 {
			scores[seat] = result.Seats[seat].Score
		}
	}
	return scores
}
