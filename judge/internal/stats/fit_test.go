package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The slope is added up here over all pairs, with no interpolation.
func TestAFitIsTheLikeliest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, bots := range []int{2, 9, 400} {
		var contests []contest
		for a := 1; a < bots; a++ {
			if a%5 != 0 { // which leaves groups that never met
				contests = append(contests, contest{a - 1, a, float64(1 + random.IntN(99)), float64(random.IntN(3))})
			}
		}
		strengths, slope := fit(evidence{contests: contests}, 1, make([]float64, bots)), make([]float64, bots)
		for a := range bots {
			for b := range a {
				contests = append(contests, contest{a, b, 0.5 / float64(bots-1), 0.5 / float64(bots-1)})
			}
		}
		for _, c := range contests {
			surprise := c.won - (c.won+c.lost)/(1+math.Exp(strengths[c.b]-strengths[c.a]))
			slope[c.a], slope[c.b] = slope[c.a]+surprise, slope[c.b]-surprise
		}
		if size := math.Sqrt(dot(slope, slope)); !(size < 1e-10) || math.Abs(sum(strengths)) > 1e-9 {
			t.Errorf("%d bots: the slope is %g, and the strengths add up to %g", bots, size, sum(strengths))
		}
	}
}

func TestEqualBotsRarelyHaveAClearGap(t *testing.T) {
	const trials = 1000
	random, gaps, signs := rand.New(rand.NewPCG(3, 4)), 0, 0
	for range trials {
		r, coin, everClear := NewRater(2), Signs{}, false
		for deal := range Deal(200) {
			ahead := random.IntN(3)
			if deal < 20 {
				r.Add(deal, 0, 1, ahead, 0, 2-ahead)
			}
			coin.Add(ahead, 1)
			everClear = everClear || coin.Clear()
		}
		if ratings := r.Ratings(); ratings[0].Minus(ratings[1]).Clear() {
			gaps++
		}
		if everClear {
			signs++
		}
	}
	if gaps < trials/50 || gaps > trials*6/100 || signs > trials/100 {
		t.Errorf("of %d runs, %d had a gap in ratings, and %d in signs", trials, gaps, signs)
	}
}
