package standings

import (
	"maps"
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/stats"
)

// A cellTally gathers one cell's games, a deal at a time.
type cellTally struct {
	setup        *setup.Setup
	raters       *raters
	params       game.Params
	deals, games int
	guestGames   int
	bots         []standingTally
	pairs        map[[2]int]*pairTally
	seats        []stats.Mean

	// The rest is about the current deal.
	dealNumber int
	luck       stats.Deal
	seatGames  []int
	seatTotals []float64
	met        []*pairTally
	solos      map[string][]finish // by opposition, where bots never share a game
}

type standingTally struct {
	samples              []stats.Sample
	ranks, faults, fouls int
	outcomes             Outcomes
	wins                 map[int]int // by the number of rivals that shared the win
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

func newCellTally(s *setup.Setup, params game.Params, raters *raters) *cellTally {
	seats := s.Game.SeatsIn(params)
	return &cellTally{
		setup: s, params: params, raters: raters, bots: make([]standingTally, len(s.Bots)), pairs: map[[2]int]*pairTally{},
		seats: make([]stats.Mean, seats), seatTotals: make([]float64, seats),
		seatGames: make([]int, seats), solos: map[string][]finish{},
	}
}

func (c *cellTally) add(g schedule.Result, finishes []finish) {
	if deal := g.Deal; c.deals == 0 || deal.Number != c.dealNumber {
		c.finishDeal()
		c.dealNumber, c.luck = deal.Number, Luck(deal)
		c.deals++
	}
	c.games++
	for i, f := range finishes {
		if !f.counts {
			continue
		}
		c.bots[f.bot].add(c.luck, f)
		if c.isGuest(f.bot) {
			c.guestGames++
		} else {
			for _, seat := range f.seats {
				c.seatGames[seat]++
				c.seatTotals[seat] += g.Seats[seat].Score
			}
		}
		if len(finishes) == 1 || c.setup.IsGauntlet() {
			c.addSolo(g.Opposition(), f)
			continue
		}
		for j, other := range finishes {
			if (j < i || !other.counts) && f.teams&other.teams == 0 {
				c.meet(f, other)
			}
		}
	}
}

func (c *cellTally) isGuest(bot int) bool { return c.setup.Bots[bot].Guest }

func (s *standingTally) add(luck stats.Deal, f finish) {
	if len(s.samples) == 0 || s.samples[len(s.samples)-1].Deal != luck {
		s.samples = append(s.samples, stats.Sample{Deal: luck})
	}
	sample := &s.samples[len(s.samples)-1]
	sample.Games++
	sample.Total += f.score
	s.ranks += f.rank
	s.outcomes.Add(f.outcome())
	s.fouls += f.fouls
	if f.retired {
		s.faults++
	}
	if f.won() {
		if s.wins == nil {
			s.wins = map[int]int{}
		}
		s.wins[1+f.winningRivals]++
	}
}

// addSolo ranks a finish against the others on its deal with the same
// opposition, as if they had been seats of one game.
func (c *cellTally) addSolo(opposition string, f finish) {
	for _, other := range c.solos[opposition] {
		c.meet(f, other)
	}
	c.solos[opposition] = append(c.solos[opposition], f)
}

func (c *cellTally) meet(a, b finish) {
	aGuest, bGuest := c.isGuest(a.bot), c.isGuest(b.bot)
	if aGuest && bGuest {
		return // neither may change the other's results
	}
	if bGuest || !aGuest && a.bot > b.bot {
		a, b = b, a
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
	switch order := a.compare(b); {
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

func (c *cellTally) finish() Cell {
	c.finishDeal()
	hasWins := schedule.ShapeOf(c.setup, c.params).Bots > 1 && len(c.setup.Game.Teams) != 1
	cell := Cell{Params: c.params, HasWins: hasWins, Deals: c.deals, Games: c.games, GuestGames: c.guestGames}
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
	standing.Fouls, standing.Outcomes = s.fouls, s.outcomes
	standing.WinRate /= float64(standing.Games)
	standing.MeanRank = float64(s.ranks) / float64(standing.Games)
	return standing
}
