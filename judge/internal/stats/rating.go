package stats

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	// AverageRating is the mean of a run's ratings.
	AverageRating = 1500
	// pointsPerLogOdds makes 400 points stand for odds of ten to one, as Elo's do.
	pointsPerLogOdds = 400 / math.Ln10

	// Deals are left out in groups once there are more than mostGroups, and in
	// larger groups where groups × bots² would pass groupCells.
	mostGroups, fewestGroups = 200, 20
	groupCells               = 1 << 22
)

// A Rater gathers who finished ahead of whom, and fits ratings to all of it at
// once. Its counts are halves, whose sums are exact in any order.
type Rater struct {
	bots  int
	deals map[Deal]int32 // each deal's group
	most  int
	// pairs has the pairs that met, the lower bot first, with their groups in order.
	pairs map[[2]int32][]groupWins
}

// groupWins are a pair's meetings in a group of deals, in halves.
type groupWins struct{ group, won, lost int32 }

// NewRater makes a Rater for bots numbered from 0.
func NewRater(bots int) *Rater {
	return &Rater{bots, map[Deal]int32{}, min(max(groupCells/(bots*bots+1), fewestGroups), mostGroups), map[[2]int32][]groupWins{}}
}

// Add counts meetings of two bots on a deal: those in which a finished ahead
// of b, level with it and behind it.
func (r *Rater) Add(deal Deal, a, b, ahead, level, behind int) {
	group, known := r.deals[deal]
	if !known {
		group = int32(len(r.deals) % r.most)
		r.deals[deal] = group
	}
	if a > b {
		a, b, ahead, behind = b, a, behind, ahead
	}
	pair := [2]int32{int32(a), int32(b)}
	wins := r.pairs[pair]
	at, found := findGroup(wins, group)
	if !found {
		wins = slices.Insert(wins, at, groupWins{group: group})
		r.pairs[pair] = wins
	}
	wins[at].won += int32(2*ahead + level)
	wins[at].lost += int32(2*behind + level)
}

func findGroup(wins []groupWins, group int32) (int, bool) {
	return slices.BinarySearchFunc(wins, group, func(w groupWins, group int32) int { return cmp.Compare(w.group, group) })
}

func (r *Rater) groups() int { return min(len(r.deals), r.most) }

// A Rating is an estimate, and what it takes to compare it with another of its run.
type Rating struct {
	Estimate
	// The rest is in log-odds. An unbeaten bot is unbeaten without any one deal
	// too. What holds its rating down is the imagined ties, so doubt in those must
	// show as well: bolder is its strength with half of them.
	strength, bolder float64
	refits           []float64 // without each group of deals
	groups           []meetings
	deals            int // of the run
}

type meetings struct{ won, played float64 }

func (m *meetings) add(won, played float64) { m.won, m.played = m.won+won, m.played+played }

// Ratings returns each bot's rating, or nil for one that met nobody. Intervals
// come from the jackknife: fitting again with each deal left out in turn.
func (r *Rater) Ratings() []*Rating {
	ratings := make([]*Rating, r.bots)
	if len(r.pairs) == 0 {
		return ratings
	}
	var rated []*Rating
	index := make([]int, r.bots) // into rated
	pairs := slices.SortedFunc(maps.Keys(r.pairs), func(a, b [2]int32) int { return slices.Compare(a[:], b[:]) })
	all, wins := make([]contest, len(pairs)), make([][]groupWins, len(pairs))
	for i, pair := range pairs {
		for _, bot := range pair {
			if ratings[bot] == nil {
				ratings[bot], index[bot] = r.newRating(), len(rated)
				rated = append(rated, ratings[bot])
			}
		}
		all[i], wins[i] = contest{a: index[pair[0]], b: index[pair[1]]}, r.pairs[pair]
		for _, w := range wins[i] {
			won, lost := float64(w.won)/2, float64(w.lost)/2
			all[i].won += won
			all[i].lost += lost
			ratings[pair[0]].groups[w.group].add(won, won+lost)
			ratings[pair[1]].groups[w.group].add(lost, won+lost)
		}
	}
	strengths := fit(all, imaginedTies, make([]float64, len(rated)))
	rest := make([]contest, len(all))
	for group := range r.groups() {
		for i := range all {
			rest[i] = all[i]
			if at, found := findGroup(wins[i], int32(group)); found {
				rest[i].won -= float64(wins[i][at].won) / 2
				rest[i].lost -= float64(wins[i][at].lost) / 2
			}
		}
		for i, strength := range fit(rest, imaginedTies, strengths) {
			rated[i].refits[group] = strength
		}
	}
	for i, bolder := range fit(all, imaginedTies/2, strengths) {
		rated[i].finish(strengths[i], bolder)
	}
	return ratings
}

func (r *Rater) newRating() *Rating {
	return &Rating{refits: make([]float64, r.groups()), groups: make([]meetings, r.groups()), deals: len(r.deals)}
}

func (r *Rating) finish(strength, bolder float64) {
	r.strength, r.bolder = strength, bolder
	r.Value = AverageRating + float64(pointsPerLogOdds*strength)
	if appearances := r.appearances(); appearances >= 2 {
		r.Estimate = interval(r.Value, spread(r.refits, bolder-strength), 0, appearances-1)
	}
}

// appearances counts the groups of deals in which the bot met another.
func (r *Rating) appearances() (count int) {
	for _, group := range r.groups {
		if group.played > 0 {
			count++
		}
	}
	return count
}

// spread is the jackknife's standard error, with a further doubt, in points.
func spread(refits []float64, doubt float64) float64 {
	var mean Mean
	for _, refit := range refits {
		mean.Add(1, refit)
	}
	n := float64(len(refits))
	return pointsPerLogOdds * math.Hypot((n-1)*math.Sqrt(mean.Variance()/n), doubt)
}

// Minus compares two ratings. Both are fitted again without the same deals, so
// the luck that they share cancels.
func (r *Rating) Minus(other *Rating) Difference {
	const level = 0.0005 // a fit is not exact, and ratings are written to three decimals
	groups := min(r.appearances(), other.appearances())
	d := Difference{P: 1, deals: r.deals}
	if gap := r.Value - other.Value; math.Abs(gap) >= level {
		d.Value = gap
	}
	if groups < 2 {
		return d
	}
	gaps, untied := make([]float64, len(r.refits)), 0
	for i, a := range r.groups {
		gaps[i] = r.refits[i] - other.refits[i]
		if b := other.groups[i]; a.won*b.played != b.won*a.played || (a.played == 0) != (b.played == 0) {
			untied++
		}
	}
	untied = min(untied, groups)
	d.telling, d.standardError = untied*r.deals/len(gaps), spread(gaps, r.bolder-r.strength-(other.bolder-other.strength))
	if d.Estimate = interval(d.Value, d.standardError, 0, groups-1); d.Value != 0 && d.Bounded {
		d.P = min(1, max(2*student(groups-1).Survival(math.Abs(d.Value)/d.standardError), leastP(untied, 0, 0)))
	}
	return d
}
