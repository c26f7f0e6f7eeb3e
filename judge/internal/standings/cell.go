package standings

import (
	"cmp"
	"maps"
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/stats"
)

// A finish is one seat's result, with its bot as an index into the setup's.
type finish struct {
	bot     int
	score   float64
	rank    int
	retired bool
}

// A cellTally gathers one cell's games, a deal at a time.
type cellTally struct {
	setup        *setup.Setup
	rater        *stats.Rater
	deals, games int
	bots         []standingTally
	pairs        map[[2]int]*pairTally
	seats        []stats.Mean

	// The rest is about the deal in hand.
	dealNumber int
	luck       stats.Deal
	dealGames  int
	seatTotals []float64
	met        []*pairTally
	solos      []finish // of a one-seat game
}

type standingTally struct {
	samples       []stats.Sample
	ranks, faults int
	wins          map[int]int // by the number of seats that shared the win
}

type pairTally struct {
	bots                 [2]int
	ahead, level, behind int
	lead                 stats.Mean
	untiedDeals          int
	deal                 meetings
}

type meetings struct {
	ahead, level, behind int
	lead                 float64
}

func newCellTally(s *setup.Setup, rater *stats.Rater) *cellTally {
	return &cellTally{
		setup: s, rater: rater, bots: make([]standingTally, len(s.Bots)), pairs: map[[2]int]*pairTally{},
		seats: make([]stats.Mean, s.Game.Seats), seatTotals: make([]float64, s.Game.Seats),
	}
}

func (c *cellTally) add(deal game.Deal, finishes []finish) {
	if c.deals == 0 || deal.Number != c.dealNumber {
		c.finishDeal()
		c.dealNumber, c.luck = deal.Number, Luck(deal)
		c.deals++
	}
	c.games++
	c.dealGames++
	winners := 0
	for _, f := range finishes {
		if f.won() {
			winners++
		}
	}
	for seat, f := range finishes {
		c.seatTotals[seat] += f.score
		c.bots[f.bot].add(c.luck, f, winners)
		for _, other := range finishes[:seat] {
			c.meet(f, other, cmp.Compare(other.rank, f.rank))
		}
	}
	if len(finishes) == 1 {
		c.addSolo(finishes[0])
	}
}

// won is false for a retired seat even if all were retired, and so rank first.
func (f finish) won() bool { return f.rank == 1 && !f.retired }

func (s *standingTally) add(luck stats.Deal, f finish, winners int) {
	if len(s.samples) == 0 || s.samples[len(s.samples)-1].Deal != luck {
		s.samples = append(s.samples, stats.Sample{Deal: luck})
	}
	sample := &s.samples[len(s.samples)-1]
	sample.Games++
	sample.Total += f.score
	s.ranks += f.rank
	if f.retired {
		s.faults++
	}
	if f.won() {
		if s.wins == nil {
			s.wins = map[int]int{}
		}
		s.wins[winners]++
	}
}

// addSolo ranks a one-seat game against the others on its deal, as if they had
// been seats of one game.
func (c *cellTally) addSolo(f finish) {
	for _, other := range c.solos {
		order := cmp.Compare(f.score, other.score)
		if f.retired || other.retired {
			order = falseFirst(other.retired, f.retired)
		}
		c.meet(f, other, order)
	}
	c.solos = append(c.solos, f)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// meet counts a meeting; order is positive if a finished ahead of b.
func (c *cellTally) meet(a, b finish, order int) {
	if a.bot > b.bot {
		a, b, order = b, a, -order
	}
	bots := [2]int{a.bot, b.bot}
	pair := c.pairs[bots]
	if pair == nil {
		pair = &pairTally{bots: bots}
		c.pairs[bots] = pair
	}
	if pair.deal == (meetings{}) {
		c.met = append(c.met, pair)
	}
	pair.deal.lead += a.score - b.score
	switch {
	case order > 0:
		pair.deal.ahead++
	case order < 0:
		pair.deal.behind++
	default:
		pair.deal.level++
	}
}

func (c *cellTally) finishDeal() {
	for seat, total := range c.seatTotals {
		c.seats[seat].Add(c.dealGames, total)
	}
	for _, pair := range c.met {
		deal := pair.deal
		c.rater.Add(c.luck, pair.bots[0], pair.bots[1], deal.ahead, deal.level, deal.behind)
		pair.lead.Add(deal.ahead+deal.level+deal.behind, deal.lead)
		if !stats.Equal(deal.lead, 0) {
			pair.untiedDeals++
		}
		pair.ahead += deal.ahead
		pair.level += deal.level
		pair.behind += deal.behind
		pair.deal = meetings{}
	}
	clear(c.seatTotals)
	c.dealGames, c.met, c.solos = 0, c.met[:0], c.solos[:0]
}

func (c *cellTally) finish(params game.Params) Cell {
	c.finishDeal()
	cell := Cell{Params: params, Deals: c.deals, Games: c.games}
	for i, bot := range c.bots {
		cell.Standings = append(cell.Standings, bot.finish(c.setup.Bots[i].Name))
	}
	Place(cell.Standings)
	for _, bots := range slices.SortedFunc(maps.Keys(c.pairs), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		pair := c.pairs[bots]
		lead := pair.lead.Estimate()
		isClear := pair.untiedDeals >= stats.FewestUntied && lead.Bounded && (lead.Low > 0 || lead.High < 0)
		cell.HeadToHead = append(cell.HeadToHead,
			Pair{c.setup.Bots[bots[0]].Name, c.setup.Bots[bots[1]].Name, pair.ahead, pair.level, pair.behind, lead, isClear})
	}
	if c.games > 0 {
		for _, seat := range c.seats {
			cell.Seats = append(cell.Seats, seat.Estimate())
		}
	}
	return cell
}

func (s standingTally) finish(bot string) Standing {
	standing := NewStanding(bot, stats.NewSeries(s.samples), s.faults)
	if standing.Games == 0 {
		return standing
	}
	for _, winners := range slices.Sorted(maps.Keys(s.wins)) {
		standing.WinRate += float64(s.wins[winners]) / float64(winners)
	}
	standing.WinRate /= float64(standing.Games)
	standing.MeanRank = float64(s.ranks) / float64(standing.Games)
	return standing
}
