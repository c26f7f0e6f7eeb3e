// Package schedule turns a setup into its games, streamed in the order of the
// result tables: by cell, deal and the seated bots' names.
package schedule

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"iter"
	"maps"
	"math/big"
	"slices"
	"strconv"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/record"
	"botarena/judge/internal/setup"
)

// MaxGames bounds a run, so that its index and tables fit in memory.
const MaxGames = 10_000_000

// A Game is one deal and the bots that play it.
type Game struct {
	// ID is the same under every seed, so that two runs' files line up.
	ID string
	// Key also covers the deal's content and the bots' hashes.
	Key  record.Key
	Cell int // an index into the setup's cells
	Deal game.Deal
	Bots []*setup.Bot // by seat
	// Only lists the seats whose results count, or is nil if all do.
	Only []int
}

// Counts reports whether a seat's result counts for its bot.
func (g Game) Counts(seat int) bool { return g.Only == nil || slices.Contains(g.Only, seat) }

// SeatFor is the first seat that counts for the named bot, or -1.
func (g Game) SeatFor(bot string) int {
	for seat, b := range g.Bots {
		if b.Name == bot && g.Counts(seat) {
			return seat
		}
	}
	return -1
}

// Outcome is the named bot's mean score over the seats that count for it, and
// the first of their faults.
func (g Game) Outcome(seats []record.Seat, bot string) (score float64, fault *game.Fault) {
	count := 0
	for seat, b := range g.Bots {
		if b.Name == bot && g.Counts(seat) {
			score, fault, count = score+seats[seat].Score, cmp.Or(fault, seats[seat].Fault), count+1
		}
	}
	return score / float64(max(count, 1)), fault
}

// Opposition is the same in games that have the same bots in the same seats,
// but for the seats that count. On one deal, such games meet the same luck.
func (g Game) Opposition() string {
	var names []byte
	for seat, b := range g.Bots {
		if !g.Counts(seat) {
			names = append(names, b.Name...)
		}
		names = append(names, 0)
	}
	return string(names)
}

// A Result is a finished game without its moves.
type Result struct {
	Game
	Seats []record.Seat
}

// A Deal is a deal of one cell, ready for any bots to sit down to.
type Deal struct {
	game.Deal
	Cell    int
	name    seed.Seed
	content seed.Seed
}

// Seat is the game of these bots, in this order, on d.
func (d Deal) Seat(bots []*setup.Bot) Game {
	labels := make([]string, len(bots), 2*len(bots))
	for seat, bot := range bots {
		labels[seat] = bot.Name
		labels = append(labels, bot.Hash)
	}
	id, key := d.name.Sub(labels[:len(bots)]...), d.content.Sub(labels...)
	return Game{ID: "g" + hex.EncodeToString(id[:8]), Key: record.Key(key[:]), Cell: d.Cell, Deal: d.Deal, Bots: bots}
}

// game is Seat for a seating in which some seats may not count. Its identity
// takes those in only where names are not enough, so that the same bots in the
// same seats are one game however they came to be there.
func (d Deal) game(s seating) Game {
	if s.ambiguous {
		seats := fmt.Sprint(s.only)
		d.name, d.content = d.name.Sub("only", seats), d.content.Sub("only", seats)
	}
	g := d.Seat(s.bots)
	g.Only = s.only
	return g
}

// Generated is the deal with that number, from 1, in a cell. It need not be
// one of the setup's own.
func Generated(s *setup.Setup, cell, number int) Deal {
	deal := GeneratedIn(s, s.Cells[cell], number)
	deal.Cell = cell
	return deal
}

// GeneratedIn is Generated for a cell that need not be one of the setup's either.
func GeneratedIn(s *setup.Setup, cell game.Params, number int) Deal {
	return newDeal(s, 0, game.Deal{ID: strconv.Itoa(number), Number: number, Params: cell})
}

func newDeal(s *setup.Setup, cell int, deal game.Deal) Deal {
	shaping := game.Params{}
	for _, param := range s.Game.Params {
		if param.ShapesDeal {
			shaping[param.Name] = deal.Params[param.Name]
		}
	}
	deal.Seed = seed.Derive("deal", s.Seed, s.Game.Name, deal.ID).Sub(labels(shaping)...)
	name := seed.Derive("game", deal.ID).Sub(labels(deal.Params)...)
	return Deal{Deal: deal, Cell: cell, name: name, content: name.Sub(string(deal.Seed[:]), string(deal.Data))}
}

func labels(params game.Params) []string {
	var labels []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		labels = append(labels, name, string(params[name]))
	}
	return labels
}

// Deals yields a cell's deals in order.
func Deals(s *setup.Setup, cell int) iter.Seq[Deal] {
	return func(yield func(Deal) bool) {
		for number := 1; number <= s.Deals; number++ {
			if !yield(Generated(s, cell, number)) {
				return
			}
		}
		number := 0
		for _, line := range s.FileDeals {
			if !line.Fits(s.Cells[cell]) {
				continue
			}
			if number++; s.FirstDeals > 0 && number > s.FirstDeals {
				return
			}
			if !yield(newDeal(s, cell, game.Deal{ID: line.ID, Number: number, Params: s.Cells[cell], Data: line.Data})) {
				return
			}
		}
	}
}

// DealsIn counts a cell's deals.
func DealsIn(s *setup.Setup, cell int) int {
	count := 0
	for _, line := range s.FileDeals {
		if line.Fits(s.Cells[cell]) && (s.FirstDeals == 0 || count < s.FirstDeals) {
			count++
		}
	}
	return s.Deals + count
}

// Games yields a shard's games in order.
func Games(s *setup.Setup, shard Shard) iter.Seq[Game] {
	return func(yield func(Game) bool) {
		position, members, visits := -1, roundRobinOf(s), newVisits(s)
		for cell := range s.Cells {
			for deal := range Deals(s, cell) {
				for seating := range merge(append(visits.on(deal.Number), members.on(deal.Number))) {
					if position++; shard.holds(position) && !yield(deal.game(seating)) {
						return
					}
				}
			}
		}
	}
}

// A Size is how many games a setup makes, and of what.
type Size struct {
	Deals    *big.Int // over all cells
	Lineups  *big.Int // for each deal and, in a gauntlet, for each bot
	Seatings *big.Int // for each lineup
	Games    *big.Int
	// GuestGames are those of Games that a round robin's guests add.
	GuestGames *big.Int
}

// Measure counts a setup's games without listing them.
func Measure(s *setup.Setup) Size {
	size := Size{Deals: new(big.Int), GuestGames: new(big.Int)}
	for cell := range s.Cells {
		size.Deals.Add(size.Deals, big.NewInt(int64(DealsIn(s, cell))))
	}
	v := newVisits(s)
	visits := product(size.Deals, big.NewInt(int64(len(v.visitors))), v.lineups, v.seatings())
	if s.IsGauntlet() {
		size.Lineups, size.Seatings, size.Games = v.lineups, v.seatings(), visits
		return size
	}
	size.Lineups, size.Seatings, size.GuestGames = roundRobinOf(s).lineups(), seatingsOf(s), visits
	size.Games = new(big.Int).Add(product(size.Deals, size.Lineups, size.Seatings), visits)
	return size
}

func product(factors ...*big.Int) *big.Int {
	result := big.NewInt(1)
	for _, factor := range factors {
		result.Mul(result, factor)
	}
	return result
}

// TooLarge reports whether the run is past MaxGames.
func (s Size) TooLarge() bool { return s.Games.Cmp(big.NewInt(MaxGames)) > 0 }
