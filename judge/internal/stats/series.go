package stats

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// A Deal names a piece of luck. Samples of one Deal are not independent,
// whichever bot, cell or run they come from.
type Deal uint64

// A Sample is one bot's games on one deal.
type Sample struct {
	Deal  Deal
	Games int
	Total float64
	Play  Play
}

func (s Sample) mean() float64 { return s.Total / float64(s.Games) }

func (s Sample) meanOr(usual float64) float64 {
	if s.Games == 0 {
		return usual
	}
	return s.mean()
}

// Add counts more games on the same deal.
func (s *Sample) Add(more Sample) {
	s.Games, s.Total, s.Play = s.Games+more.Games, s.Total+more.Total, s.Play.And(more.Play)
}

// A Series is a bot's samples, one for each deal, in the order of their Deals.
type Series []Sample

// NewSeries sorts samples in place, and joins those of one deal.
func NewSeries(samples []Sample) Series {
	slices.SortFunc(samples, func(a, b Sample) int {
		return cmp.Or(cmp.Compare(a.Deal, b.Deal), cmp.Compare(a.Total, b.Total), cmp.Compare(a.Play, b.Play))
	})
	series := samples[:0]
	for _, sample := range samples {
		if last := len(series) - 1; last >= 0 && series[last].Deal == sample.Deal {
			series[last].Add(sample)
		} else {
			series = append(series, sample)
		}
	}
	return series
}

// Pool joins several series into a new one.
func Pool(series ...Series) Series { return NewSeries(slices.Concat(series...)) }

// Mean averages the series over its games.
func (s Series) Mean() *Mean {
	mean := &Mean{Repeats: s.repeats()}
	for _, sample := range s {
		mean.Add(sample.Games, sample.Total)
	}
	return mean
}

func (s Series) repeats() int {
	var plays Plays
	for _, sample := range s {
		plays.Add(sample.Play)
	}
	return plays.Repeats()
}

// zip yields both series' samples of each deal; a missing one has no games.
func zip(a, b Series) iter.Seq2[Sample, Sample] {
	return func(yield func(Sample, Sample) bool) {
		for len(a) > 0 || len(b) > 0 {
			var x, y Sample
			takeA, takeB := len(b) == 0 || len(a) > 0 && a[0].Deal <= b[0].Deal, len(a) == 0 || len(b) > 0 && b[0].Deal <= a[0].Deal
			if takeA {
				x, a = a[0], a[1:]
			}
			if takeB {
				y, b = b[0], b[1:]
			}
			if !yield(x, y) {
				return
			}
		}
	}
}

// A Difference is one series' mean less another's.
type Difference struct {
	Estimate
	// P is the chance of so large a difference, either way, from luck alone.
	P float64

	summary  // its deals are those of the shorter series
	extremes Extremes
	repeats  int
	telling  int // deals that are not a tie between the two
}

// Subtract compares two series. Luck cancels on the deals that they share, so
// this is a paired test if they share all, and an unpaired one if none.
func Subtract(a, b Series, x Extremes) Difference {
	meanA, meanB := a.Mean(), b.Mean()
	d := Difference{P: 1, extremes: x.lead(meanA.Value(), meanB.Value())}
	all := min(len(a), len(b))
	// Two bots' deal is a repeat only if it is for both.
	d.repeats = min(meanA.Repeats, meanB.Repeats)
	d.deals = all - d.repeats
	if all > 0 && !Equal(meanA.Value(), meanB.Value()) {
		d.Value = meanA.Value() - meanB.Value()
	}
	if d.deals < 2 {
		return d
	}
	pullA, pullB := meanA.pull(), meanB.pull()
	var squares, cubes float64
	var untied, onlyA, onlyB int
	for x, y := range zip(a, b) {
		d.span = d.span.With(x.meanOr(meanA.Value()) - y.meanOr(meanB.Value()))
		pull := pullA(x) - pullB(y)
		squares += float64(pull * pull)
		cubes += float64(pull * pull * pull)
		switch {
		case y.Games == 0:
			onlyA++
		case x.Games == 0:
			onlyB++
		case !Equal(x.mean(), y.mean()):
			untied++
		}
	}
	untied, onlyA, onlyB = min(untied, d.deals), min(onlyA, meanA.Different()), min(onlyB, meanB.Different())
	d.telling = untied + min(onlyA, onlyB)
	d.mean, d.standardError = d.Value, math.Sqrt(squares)*withoutRepeats(all, d.deals)
	skewness := skew(squares, cubes)
	d.Estimate = x.clipLead(d.widen(interval(d.Value, d.standardError, skewness, d.deals-1), d.extremes))
	if d.Value != 0 && d.Bounded {
		// With the interval's own push, so that nothing is clear whose interval holds 0.
		t := math.Abs(d.Value)/d.standardError - push(skewness*math.Copysign(1, -d.Value))
		d.P = min(1, max(2*student(d.deals-1).Survival(t), leastP(untied, onlyA, onlyB), d.p(d.extremes)))
	}
	return d
}

// pull returns how far a sample moves the mean, scaled so that the squares
// over all samples add up to the mean's variance.
func (m *Mean) pull() func(Sample) float64 {
	value, scale := m.Value(), math.Sqrt(float64(m.Deals)/float64(m.Deals-1))/float64(m.Games)
	return func(s Sample) float64 {
		if s.Games == 0 {
			return 0
		}
		return float64(float64(s.Games) * (s.mean() - value) * scale)
	}
}

// FewestUntied is the number of shared deals, not counting ties, that it takes
// for a difference to be clear: see leastP.
const FewestUntied = 6

// leastP is the smallest p-value that swapping the two sides' labels in every
// possible way could give. Without this floor, two deals that happen to show
// the same whole-number gap would have no spread, and pass for proof.
func leastP(untied, onlyA, onlyB int) float64 {
	splits := combin.LogGeneralizedBinomial(float64(onlyA+onlyB), float64(onlyA))
	return math.Ldexp(math.Exp(-splits), 1-untied)
}

// Clear reports whether the difference, taken alone, is more than luck.
func (d Difference) Clear() bool { return d.P < Alpha }

// MoreDeals is about how many more deals would, four times in five, make the
// difference clear if it is as large as it looks. It is 0 if it is clear
// already, if there is no difference or spread to go by, or if most deals are repeats.
func (d Difference) MoreDeals() int {
	const (
		// z80 is the normal quantile that leaves a fifth above it.
		z80  = 0.8416212335729143
		most = 1e9
	)
	if d.Clear() || d.Value == 0 || !d.Bounded || d.repeats > d.deals {
		return 0
	}
	n := float64(d.deals)
	noise := (z975 + z80) * d.standardError / d.Value
	// The last term allows for Student's quantiles being above the normal ones.
	needed := float64(n*noise*noise) + z975*z975/2
	needed = max(d.dealsToOutweigh(d.extremes, needed), n*FewestUntied/float64(max(d.telling, 1)))
	return roundUp(int(math.Ceil(min(max(needed-n, 1), most))))
}

// roundUp keeps two digits of n, since more would claim too much.
func roundUp(n int) int {
	unit := 1
	for n > 100*unit {
		unit *= 10
	}
	return (n + unit - 1) / unit * unit
}

// Holm adjusts p-values for being one of many: calling those below Alpha real
// makes any false claim at all with a chance of at most Alpha.
func Holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	adjusted, highest := make([]float64, len(ps)), 0.0
	for rank, i := range order {
		highest = max(highest, min(1, ps[i]*float64(len(ps)-rank)))
		adjusted[i] = highest
	}
	return adjusted
}
