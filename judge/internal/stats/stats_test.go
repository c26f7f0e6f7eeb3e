package stats

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !scalar.EqualWithinAbs(got, want, within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// series has one game on each of the deals from first on.
func series(first Deal, scores ...float64) Series {
	var samples []Sample
	for i, score := range scores {
		samples = append(samples, Sample{Deal: first + Deal(i), Games: 1, Total: score})
	}
	return NewSeries(samples)
}

func TestSymmetricScoresGetStudentsInterval(t *testing.T) {
	e := series(0, 1, 2, 3, 4, 5).Mean().Estimate()
	near(t, "low", e.Low, 3-2.776445*math.Sqrt(0.5), 1e-5)
	near(t, "high", e.High, 3+2.776445*math.Sqrt(0.5), 1e-5)
}

func TestALongTailWidensItsOwnSideOnly(t *testing.T) {
	scores := []float64{0, 0, 0, 0, 0, 0, 0, 1, 1, 18}
	e := series(0, scores...).Mean().Estimate()
	student := 2.262157 * stat.StdDev(scores, nil) / math.Sqrt(10)
	near(t, "low", e.Low, 2-student, 1e-5)
	if e.High < 2+1.3*student {
		t.Errorf("high is %v; Student's is %v", e.High, 2+student)
	}
}

func TestMoreGamesOnTheSameDealsAreNoMoreEvidence(t *testing.T) {
	once := series(0, 3, 1, 4, 1, 5)
	a, b := once.Mean().Estimate(), Pool(once, once, once).Mean().Estimate()
	near(t, "low", b.Low, a.Low, 1e-9)
	near(t, "high", b.High, a.High, 1e-9)
}

// Mean multiplies its sums out to stream them; Subtract makes two passes.
func TestStreamingAgreesWithTwoPassesOnUnevenDeals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		offset := rapid.SampledFrom([]float64{0, 1e9}).Draw(t, "offset")
		var a, zero Series
		for deal := range Deal(rapid.IntRange(2, 20).Draw(t, "deals")) {
			games := rapid.IntRange(1, 6).Draw(t, "games")
			a = append(a, Sample{Deal: deal, Games: games, Total: offset*float64(games) + float64(rapid.IntRange(-20, 60).Draw(t, "total"))})
			zero = append(zero, Sample{Deal: deal, Games: 1})
		}
		got, want := a.Mean().Estimate(), Subtract(a, zero, Extremes{})
		if math.Abs(got.Low-want.Low)+math.Abs(got.High-want.High) > 1e-4 {
			t.Fatalf("streamed %+v, in two passes %+v", got, want.Estimate)
		}
	})
}

func TestNoIntervalWithoutTwoDealsOrFiniteSpread(t *testing.T) {
	for _, s := range []Series{nil, series(0, 7), series(0, 1e300, -1e300)} {
		if e := s.Mean().Estimate(); e.Bounded || !finite(e.Value) {
			t.Errorf("%v: %+v", s, e)
		}
		if d := Subtract(s, series(0, 1, 2), Extremes{}); d.Bounded || d.Clear() || d.MoreDeals() != 0 {
			t.Errorf("%v: %+v", s, d)
		}
	}
}

func TestSharedDealsCancelTheirLuck(t *testing.T) {
	a := []float64{11, 52, 31, 92, 71, 22, 61, 82}
	b := []float64{10, 50, 30, 90, 70, 20, 60, 80}
	if d := Subtract(series(0, a...), series(0, b...), Extremes{}); !d.Clear() || d.Value != 1.5 {
		t.Errorf("paired: %+v", d)
	}
	if d := Subtract(series(0, a...), series(100, b...), Extremes{}); d.Clear() || d.P < 0.9 {
		t.Errorf("unpaired: %+v", d)
	}
}

func TestPairedPValueIsStudents(t *testing.T) {
	// Student's own sleep data: t = 4.0621 on 9 degrees of freedom.
	d := Subtract(series(0, 1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4), series(0, 0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2), Extremes{})
	near(t, "t", d.Value/d.standardError, 4.0621, 1e-4)
	near(t, "p, held up by nine untied deals", d.P, 1.0/256, 1e-12)
}

func TestNothingIsClearWhoseIntervalHoldsZero(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gaps := rapid.SliceOfN(rapid.SampledFrom([]float64{-9, 0, 1, 2, 2, 3, 3, 3}), 6, 30).Draw(t, "gaps")
		a, b := series(0, gaps...), series(0, make([]float64, len(gaps))...)
		d := Subtract(a, b, Extremes{})
		if want := d.telling >= FewestUntied && (d.Low > 0 || d.High < 0); d.Clear() != want || Subtract(b, a, Extremes{}).Clear() != want {
			t.Fatalf("%+v", d)
		}
	})
}

func TestAFewEqualGapsAreNotProof(t *testing.T) {
	for deals := 2; deals <= 7; deals++ {
		ones, zeros := slices.Repeat([]float64{1}, deals), make([]float64, deals)
		d := Subtract(series(0, ones...), series(0, zeros...), Extremes{})
		if d.Clear() != (deals >= 6) || d.MoreDeals() != max(6-deals, 0) {
			t.Errorf("%d shared deals: clear %v, %d more", deals, d.Clear(), d.MoreDeals())
		}
		if d := Subtract(series(0, ones...), series(100, zeros...), Extremes{}); d.Clear() != (deals >= 4) {
			t.Errorf("%d deals each: clear %v", deals, d.Clear())
		}
	}
}

func TestMoreDealsGivesThePowerPromised(t *testing.T) {
	// Differences of 0.25 ± 1: by the tables, 80% power takes 128 deals.
	var gaps []float64
	for i := range 20 {
		gaps = append(gaps, 0.25+float64(i%2*2-1)*math.Sqrt(19.0/20))
	}
	if more := Subtract(series(0, gaps...), series(0, make([]float64, 20)...), Extremes{}).MoreDeals(); more != 110 {
		t.Errorf("got %d more deals, want 108 rounded up", more)
	}
}

func TestHolm(t *testing.T) {
	for i, got := range Holm([]float64{0.04, 0.01, 0.03, 0.9, 0.005}) {
		near(t, "adjusted p", got, []float64{0.09, 0.04, 0.09, 0.9, 0.025}[i], 1e-12)
	}
}

func TestRatingsRecoverElosScale(t *testing.T) {
	r := NewRater(4)
	for deal := range Deal(50) {
		r.Add(deal, 0, 1, 1000, 0, 100)
		r.Add(deal, 1, 2, 900, 200, 0) // a tie is half a win
	}
	ratings := r.Ratings()
	for bot, want := range []float64{1900, 1500, 1100} {
		near(t, "rating", ratings[bot].Value, want, 0.1)
	}
	if ratings[3] != nil {
		t.Errorf("a bot without games is rated %+v", ratings[3])
	}
}

func TestExtremeRatingsAreFiniteAndUncertain(t *testing.T) {
	const bots = 40
	r := NewRater(bots + 2)
	for deal := range Deal(3) {
		for a := range bots {
			for b := range a {
				r.Add(deal, b, a, 100_000, 0, 0)
			}
		}
		r.Add(deal, bots, bots+1, 1, 0, 0) // these two never meet the rest
	}
	ratings := r.Ratings()
	for bot, rating := range ratings {
		if !rating.Bounded || !finite(rating.Value) || bot > 0 && bot < bots && rating.Value >= ratings[bot-1].Value {
			t.Errorf("bot %d: %+v", bot, rating)
		}
	}
	if !math.IsInf(ratings[0].High, 1) || !math.IsInf(ratings[bots-1].Low, -1) || !finite(ratings[0].Low) {
		t.Errorf("the unbeaten bot's rating is too sure: %+v", ratings[0])
	}
}
