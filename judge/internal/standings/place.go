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
	for i := range played {
		played[i].Place = i + 1
		if i > 0 && played[i-1].MostlyRetired == played[i].MostlyRetired && stats.Equal(played[i-1].Score.Value, played[i].Score.Value) {
			played[i].Place = played[i-1].Place
		}
	}
	slices.SortFunc(played, func(a, b Standing) int { return cmp.Or(a.Place-b.Place, cmp.Compare(a.Bot, b.Bot)) })
	for i := 1; i < len(played); i++ {
		if above := &played[i-1]; above.MostlyRetired == played[i].MostlyRetired {
			gap := stats.Subtract(above.Series, played[i].Series)
			above.Lead = &Lead{gap.Estimate, gap.Clear(), gap.MoreDeals()}
		}
	}
}
