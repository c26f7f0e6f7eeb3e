package standings

import (
	"cmp"
	"slices"

	"botarena/judge/internal/stats"
)

// NewStanding holds as much of a standing as Place needs.
func NewStanding(bot string, series stats.Series, extremes stats.Extremes, faults int) Standing {
	mean := series.Mean()
	return Standing{
		Bot: bot, Games: mean.Games, Score: mean.Within(extremes), Faults: faults, MostlyRetired: 2*faults > mean.Games,
		Deals: mean.Deals, Repeats: mean.Repeats, Series: series, Extremes: extremes,
	}
}

// SetUnfinished counts the games that others left unfinished, in none of which the bot was retired.
func (s *Standing) SetUnfinished(games int) {
	s.Unfinished, s.MostlyRetired = games, 2*s.Faults > s.Games+games
}

// Played reports whether the bot has a place, though it may have no score.
func (s Standing) Played() bool { return s.Games+s.Unfinished > 0 }

// A tier is a part of the standings. Scores order the bots only within one.
type tier int

const (
	scored tier = iota
	unscored
	mostlyRetired
	unplayed
)

func (s Standing) tier() tier {
	switch {
	case !s.Played():
		return unplayed
	case s.MostlyRetired:
		return mostlyRetired
	case s.Games == 0:
		return unscored
	}
	return scored
}

// Place sorts standings, and sets their places, leads and ranges of places.
func Place(standings []Standing) {
	slices.SortFunc(standings, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(a.tier(), b.tier()), cmp.Compare(b.Score.Value, a.Score.Value), cmp.Compare(a.Bot, b.Bot))
	})
	played := standings
	for len(played) > 0 && !played[len(played)-1].Played() {
		played = played[:len(played)-1]
	}
	members, last := 0, Standing{}
	for i := range played {
		s := &played[i]
		s.Place = members + 1
		if members > 0 && last.tier() == s.tier() && stats.Equal(last.Score.Value, s.Score.Value) {
			s.Place = last.Place
		}
		if !s.Guest {
			members, last = members+1, *s
		}
	}
	// Within a place, guests keep their order by score, above the members.
	slices.SortStableFunc(played, func(a, b Standing) int {
		if a.Guest || b.Guest {
			return cmp.Or(a.Place-b.Place, falseFirst(b.Guest, a.Guest))
		}
		return cmp.Or(a.Place-b.Place, cmp.Compare(a.Bot, b.Bot))
	})
	neighbours(len(played), func(i int) bool { return played[i].Guest }, func(i, j int) {
		if above, below := &played[i], &played[j]; above.tier() == below.tier() {
			gap := stats.Subtract(above.Series, below.Series, above.Extremes.Join(below.Extremes))
			link(gap, &above.Lead, &below.UnclearAbove, above.Guest, below.Guest)
		}
	})
	placeRanges(played)
}

// neighbours visits each member with the next, and each guest with the members on
// either side of it. The higher of the two comes first.
func neighbours(count int, isGuest func(int) bool, visit func(above, below int)) {
	member := -1 // the last so far
	for i := range count {
		if member >= 0 {
			visit(member, i)
		}
		if !isGuest(i) {
			for guest := member + 1; guest < i; guest++ {
				visit(guest, i)
			}
			member = i
		}
	}
}

// link notes the gap between neighbours on each of them, unless the other is a guest.
func link(gap stats.Difference, lead **Lead, unclearAbove *bool, aboveIsGuest, belowIsGuest bool) {
	if !belowIsGuest {
		*lead = &Lead{gap.Estimate, gap.Clear(), gap.MoreDeals()}
	}
	if !aboveIsGuest {
		*unclearAbove = !gap.Clear()
	}
}
