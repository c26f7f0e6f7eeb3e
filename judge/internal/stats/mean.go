// Package stats says how far a result can be trusted. Its sample is always
// the deal, since games on one deal share their luck. docs/statistics.md
// describes the methods.
//
// Products that feed a sum are wrapped in float64(), which forbids the fused
// multiply-add that would round differently on arm64 than on amd64.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// Alpha is the share of intervals that may miss, and of tests that may
	// claim a difference where there is none.
	Alpha = 0.05
	// z975 is the normal quantile that leaves Alpha/2 above it.
	z975 = 1.959963984540054
)

// An Estimate is a figure and its 95% interval.
type Estimate struct {
	Value float64
	// Low and High mean nothing unless Bounded, which takes two different deals.
	// One end of a rating's may be infinite.
	Low, High float64
	Bounded   bool
}

// Negated is the estimate of minus the figure.
func (e Estimate) Negated() Estimate { return Estimate{-e.Value, -e.High, -e.Low, e.Bounded} }

// Ends are the interval's ends for JSON, where they are null if it has none or is open there.
func (e Estimate) Ends() (low, high *float64) {
	if e.Bounded && finite(e.Low) {
		low = &e.Low
	}
	if e.Bounded && finite(e.High) {
		high = &e.High
	}
	return low, high
}

// A Mean averages a figure over games, a deal at a time, in constant space.
type Mean struct {
	Deals, Games int
	Repeats      int  // of the Deals
	span         Span // of their means
	total        float64
	// The sums are of g, a deal's games, and y, its total less g times origin.
	// Measuring from the first deal keeps large scores from cancelling.
	origin                            float64
	y, yy, yg, gg, yyy, yyg, ygg, ggg float64
}

// Add counts one deal: its number of games and their total.
func (m *Mean) Add(games int, total float64) {
	if games == 0 {
		return
	}
	g := float64(games)
	if m.Deals == 0 {
		m.origin = total / g
	}
	y := float64(g * (total/g - m.origin))
	m.span = m.span.With(total / g)
	m.Deals++
	m.Games += games
	m.total += total
	m.y += y
	m.yy += float64(y * y)
	m.yg += float64(y * g)
	m.gg += float64(g * g)
	m.yyy += float64(y * y * y)
	m.yyg += float64(y * y * g)
	m.ygg += float64(y * g * g)
	m.ggg += float64(g * g * g)
}

// Value is the mean over all games, or 0 if there are none.
func (m *Mean) Value() float64 { return m.total / float64(max(m.Games, 1)) }

// Variance is that of the deals' totals, for a Mean of one game a deal.
func (m *Mean) Variance() float64 {
	if m.Deals < 2 {
		return 0
	}
	return max(0, m.yy-m.y*m.y/float64(m.Deals)) / float64(m.Deals-1)
}

// Different counts the deals that are not repeats.
func (m *Mean) Different() int { return m.Deals - m.Repeats }

// Estimate is the mean with an interval that goes by the spread alone.
func (m *Mean) Estimate() Estimate {
	e, _ := m.estimate()
	return e
}

// Within is the mean with an interval that also allows for rare deals with extreme scores.
func (m *Mean) Within(x Extremes) Estimate { return x.Clip(m.Unclipped(x)) }

// Unclipped is Within for a figure that may lie outside the extremes.
func (m *Mean) Unclipped(x Extremes) Estimate {
	e, sample := m.estimate()
	return sample.widen(e, x.losses())
}

// Lead is Within for a Mean of the differences between two bots, whose own means are a and b.
func (m *Mean) Lead(x Extremes, a, b float64) Estimate {
	e, sample := m.estimate()
	return x.clipLead(sample.widen(e, x.lead(a, b)))
}

func (m *Mean) estimate() (Estimate, summary) {
	different := m.Different()
	if different < 2 {
		return Estimate{Value: m.Value()}, summary{}
	}
	n, r := float64(m.Deals), m.y/float64(m.Games)
	// The sums of (y - rg)² and (y - rg)³, multiplied out.
	squares := max(0, m.yy-float64(2*r*m.yg)+float64(r*r*m.gg))
	cubes := m.yyy - float64(3*r*m.yyg) + float64(3*r*r*m.ygg) - float64(r*r*r*m.ggg)
	standardError := math.Sqrt(squares*n/(n-1)) / float64(m.Games) * withoutRepeats(m.Deals, different)
	e := interval(m.Value(), standardError, skew(squares, cubes), different-1)
	return e, summary{different, e.Value, standardError, m.span}
}

// skew is the skewness of a sum, given the sums of its terms' squared and
// cubed deviations. It lies between -1 and 1.
func skew(squares, cubes float64) float64 {
	s := cubes / squares / math.Sqrt(squares)
	if !finite(s) {
		return 0
	}
	return min(max(s, -1), 1)
}

// interval is Student's, with the end on the side of the long tail pushed out
// by the Cornish-Fisher term. That is the side where Student's misses too
// often: a sample that lacks the rare large scores also looks too steady.
func interval(value, standardError, skewness float64, freedom int) Estimate {
	t := student(freedom).Quantile(1 - Alpha/2)
	low := value - float64(standardError*(t+push(-skewness)))
	high := value + float64(standardError*(t+push(skewness)))
	if !finite(low) || !finite(high) {
		return Estimate{Value: value}
	}
	return Estimate{value, low, high, true}
}

// push is how many standard errors the upper end moves out.
func push(skewness float64) float64 { return max(0, skewness*((2*z975*z975+1)/6)) }

func student(freedom int) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: float64(freedom)} }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Equal reports whether two averages differ by no more than rounding, as the
// same fractional scores do when they are added in another order.
func Equal(a, b float64) bool { return math.Abs(a-b) <= 1e-12*max(1, math.Abs(a), math.Abs(b)) }
