package standings

import (
	"cmp"
	"maps"
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/schedule"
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

// opponent is the bot of a finish by one of a gauntlet's opponents.
const opponent = -1

// A cellTally gathers one cell's games, a deal at a time.
type cellTally struct {
	setup        *setup.Setup
	raters       *raters
	deals, games int
	guestGames   int
	bots         []standingTally
	pairs        map[[2]int]*pairTally
	seats        []stats.Mean

	// The rest is about the deal in hand.
	dealNumber int
	luck       stats.Deal
	seatGames  []int
	seatTotals []float64
	met        []*pairTally
	solos      map[string][]finish // by opposition, where bots never share a game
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

func newCellTally(s *setup.Setup, raters *raters) *cellTally {
	return &cellTally{
		setup: s, raters: raters, bots: make([]standingTally, len(s.Bots)), pairs: map[[2]int]*pairTally{},
		seats: make([]stats.Mean, s.Game.Seats), seatTotals: make([]float64, s.Game.Seats),
		seatGames: make([]int, s.Game.Seats), solos: map[string][]finish{},
	}
}

func (c *cellTally) add(g schedule.Game, finishes []finish) {
	if deal := g.Deal; c.deals == 0 || deal.Number != c.dealNumber {
		c.finishDeal()
		c.dealNumber, c.luck = deal.Number, Luck(deal)
		c.deals++
	}
	c.games++
	winners := 0
	for _, f := range finishes {
		if f.won() {
			winners++
		}
	}
	for seat, f := range finishes {
		if !g.Counts(seat) {
			continue
		}
		c.bots[f.bot].add(c.luck, f, winners)
		if c.isGuest(f.bot) {
			c.guestGames++
		} else {
			c.seatGames[seat]++
			c.seatTotals[seat] += f.score
		}
		if len(finishes) == 1 || c.setup.IsGauntlet() {
			c.addSolo(g.Opposition(), f)
			continue
		}
		for otherSeat, other := range finishes {
			if otherSeat < seat || !g.Counts(otherSeat) {
				c.meet(f, other, cmp.Compare(other.rank, f.rank))
			}
		}
	}
}

func (c *cellTally) isGuest(bot int) bool { return c.setup.Bots[bot].Guest }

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

// addSolo ranks a finish against the others on its deal with the same
// opposition, as if they had been seats of one game.
func (c *cellTally) addSolo(opposition string, f finish) {
	for _, other := range c.solos[opposition] {
		order := cmp.Compare(f.score, other.score)
		if f.retired || other.retired {
			order = falseFirst(other.retired, f.retired)
		}
		c.meet(f, other, order)
	}
	c.solos[opposition] = append(c.solos[opposition], f)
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
	aGuest, bGuest := c.isGuest(a.bot), c.isGuest(b.bot)
	if aGuest && bGuest {
		return // neither may change the other's results
	}
	if bGuest || !aGuest && a.bot > b.bot {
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
		c.seats[seat].Add(c.seatGames[seat], total)
	}
	for _, pair := range c.met {
		deal := pair.deal
		c.raters.add(c.luck, pair.bots, deal)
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
	clear(c.seatGames)
	clear(c.solos)
	c.met = c.met[:0]
}

func (c *cellTally) finish(params game.Params) Cell {
	c.finishDeal()
	cell := Cell{Params: params, Deals: c.deals, Games: c.games, GuestGames: c.guestGames}
	for i, bot := range c.bots {
		cell.Standings = append(cell.Standings, bot.finish(c.setup.Bots[i].Name))
		cell.Standings[i].Guest = c.isGuest(i)
	}
	Place(cell.Standings)
	for _, bots := range slices.SortedFunc(maps.Keys(c.pairs), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		pair := c.pairs[bots]
		lead := pair.lead.Estimate()
		isClear := pair.untiedDeals >= stats.FewestUntied && lead.Bounded && (lead.Low > 0 || lead.High < 0)
		cell.HeadToHead = append(cell.HeadToHead,
			Pair{c.setup.Bots[bots[0]].Name, c.setup.Bots[bots[1]].Name, pair.ahead, pair.level, pair.behind, lead, isClear, c.isGuest(bots[0])})
	}
	if c.games > c.guestGames {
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
