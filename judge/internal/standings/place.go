package standings

import (
	"cmp"
	"slices"

	"botarena/judge/internal/stats"
)

// NewStanding holds as much of a standing as Place needs.
func NewStanding(bot string, series stats.Series, faults int) Standing {
	mean := series.Mean()
	return Standing{Bot: bot, Games: mean.Games, Score: mean.Estimate(), Faults: faults, MostlyRetired: 2*faults > mean.Games, Series: series}
}

// Place sorts standings, and sets their places and leads.
func Place(standings []Standing) {
	slices.SortFunc(standings, func(a, b Standing) int {
		return cmp.Or(falseFirst(a.Games == 0, b.Games == 0), falseFirst(a.MostlyRetired, b.MostlyRetired),
			cmp.Compare(b.Score.Value, a.Score.Value), cmp.Compare(a.Bot, b.Bot))
	})
	played := standings
	for len(played) > 0 && played[len(played)-1].Games == 0 {
		played = played[:len(played)-1]
	}
	members, last := 0, Standing{}
	for i := range played {
		s := &played[i]
		s.Place = members + 1
		if members > 0 && last.MostlyRetired == s.MostlyRetired && stats.Equal(last.Score.Value, s.Score.Value) {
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
	var next *Standing
	for i := range slices.Backward(played) {
		s := &played[i]
		if next != nil && s.MostlyRetired == next.MostlyRetired {
			s.Lead = newLead(stats.Subtract(s.Series, next.Series))
		}
		if !s.Guest {
			next = s
		}
	}
}

func newLead(gap stats.Difference) *Lead { return &Lead{gap.Estimate, gap.Clear(), gap.MoreDeals()} }
