package stats

import (
	"math"
)

const (
	// AverageRating is the mean of a run's ratings.
	AverageRating = 1500
	// pointsPerLogOdds makes 400 points stand for odds of ten to one, as Elo's do.
	pointsPerLogOdds = 400 / math.Ln10

	// Deals are left out in groups once there are more than mostGroups, and in
	// larger groups where so many bots would fill more than groupCells.
	mostGroups, fewestGroups = 200, 20
	groupCells               = 1 << 22
)

// A Rater gathers who finished ahead of whom, and fits ratings to all of it at
// once. Its counts are halves, whose sums are exact in any order.
type Rater struct {
	bots   int
	deals  map[Deal]int32 // each deal's group
	groups []wins
	most   int
}

// NewRater makes a Rater for bots numbered from 0.
func NewRater(bots int) *Rater {
	return &Rater{bots: bots, deals: map[Deal]int32{}, most: min(max(groupCells/(bots*bots+1), fewestGroups), mostGroups)}
}

// Add counts meetings of two bots on a deal: those in which a finished ahead
// of b, level with it and behind it.
func (r *Rater) Add(deal Deal, a, b, ahead, level, behind int) {
	group, known := r.deals[deal]
	if !known {
		group = int32(len(r.deals) % r.most)
		r.deals[deal] = group
		if int(group) == len(r.groups) {
			r.groups = append(r.groups, newWins(r.bots))
		}
	}
	r.groups[group].add(a, b, float64(2*ahead+level)/2)
	r.groups[group].add(b, a, float64(2*behind+level)/2)
}

// Ratings returns each bot's rating, or nil for one that met nobody. Intervals
// come from the jackknife: fitting again with each deal left out in turn.
func (r *Rater) Ratings() []*Estimate {
	ratings := make([]*Estimate, r.bots)
	rated, appearances := r.rated()
	if len(rated) == 0 {
		return ratings
	}
	all := newWins(len(rated))
	for _, group := range r.groups {
		all.addAll(group, rated, 1)
	}
	strengths := all.fit(imaginedTies, make([]float64, len(rated)))

	refits := make([]Mean, len(rated))
	for _, group := range r.groups {
		all.addAll(group, rated, -1)
		for i, strength := range all.fit(imaginedTies, strengths) {
			refits[i].Add(1, strength)
		}
		all.addAll(group, rated, 1)
	}
	// An unbeaten bot is unbeaten without any one deal too. What holds its
	// rating down is the imagined ties, so doubt in those must show as well.
	bolder := all.fit(imaginedTies/2, strengths)

	n := float64(len(r.groups))
	for i, bot := range rated {
		rating := Estimate{Value: AverageRating + float64(pointsPerLogOdds*strengths[i])}
		if appearances[bot] >= 2 {
			spread := math.Hypot((n-1)*math.Sqrt(refits[i].Variance()/n), bolder[i]-strengths[i])
			rating = interval(rating.Value, pointsPerLogOdds*spread, 0, appearances[bot]-1)
		}
		ratings[bot] = &rating
	}
	return ratings
}

// rated lists the bots that met another, and counts each bot's groups.
func (r *Rater) rated() (rated, appearances []int) {
	appearances = make([]int, r.bots)
	for bot := range r.bots {
		for _, group := range r.groups {
			if group.hasMet(bot) {
				appearances[bot]++
			}
		}
		if appearances[bot] > 0 {
			rated = append(rated, bot)
		}
	}
	return rated, appearances
}
