package standings

import (
	"slices"
	"sort"

	"botarena/judge/internal/stats"
)

// Places is a 95% range for a bot's true place.
type Places struct{ Best, Worst int }

// A contender is a row of a table, as far as its range of places goes.
type contender struct {
	interval stats.Estimate
	guest    bool
	place    int
	// These say whether it is clear of the members next to it, where there are any.
	clearAbove, clearBelow bool
	places                 *Places
}

// setPlaces takes rows in order, below so many other members. A bot may change places
// with any member whose interval meets its own, except that neighbours go by their marks.
// Sorting spares it from comparing every pair.
func setPlaces(rows []contender, ahead int) {
	var members []contender
	var lows, highs []float64
	for _, row := range rows {
		if !row.guest {
			members = append(members, row)
		}
		if !row.guest && row.interval.Bounded {
			lows, highs = append(lows, row.interval.Low), append(highs, row.interval.High)
		}
	}
	slices.Sort(lows)
	slices.Sort(highs)
	next := 0 // of the members
	for _, row := range rows {
		previous, field := next-1, len(members)+1
		if !row.guest {
			next, field = next+1, len(members)
		}
		var above, below int
		if own := row.interval; own.Bounded {
			above = len(lows) - sort.Search(len(lows), func(i int) bool { return lows[i] > own.High })
			below = sort.SearchFloat64s(highs, own.Low)
		}
		best, worst := row.place, row.place
		if previous >= 0 && !row.clearAbove {
			best = min(best, ahead+previous+1)
		} else if previous >= 0 && !apart(members[previous].interval, row.interval) {
			above++
		}
		if next < len(members) && !row.clearBelow {
			worst = ahead + previous + 3
		} else if next < len(members) && !apart(row.interval, members[next].interval) {
			below++
		}
		*row.places = Places{min(best, ahead+above+1), max(worst, ahead+field-below)}
	}
}

func apart(above, below stats.Estimate) bool {
	return above.Bounded && below.Bounded && above.Low > below.High
}

// placeRanges takes sorted standings of bots with games.
func placeRanges(all []Standing) {
	ahead := 0
	for tier := range unplayed {
		var group []*Standing
		var members []stats.Series
		for i := range all {
			if s := &all[i]; s.tier() == tier {
				group = append(group, s)
				if !s.Guest {
					members = append(members, s.Series)
				}
			}
		}
		luck := stats.LuckOf(members)
		var rows []contender
		for _, s := range group {
			interval := luck.Without(s.Series, s.Extremes)
			rows = append(rows, contender{interval, s.Guest, s.Place, !s.UnclearAbove, !s.Unclear(), &s.Places})
		}
		setPlaces(rows, ahead)
		ahead += len(members)
	}
}
