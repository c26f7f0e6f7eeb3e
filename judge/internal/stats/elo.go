package stats

import "math"

// Elo estimates a lead in Elo from points: 1 for a win and a half for a draw. Its sample is a
// deal's games from both sides, as in chess testers' pentanomial model.
type Elo struct {
	a, b, sum Mean
	distinct  int
}

// Add counts the two bots' mean points on a deal, against the same opponents.
// Where a's opponent is b itself, b's are a half.
func (e *Elo) Add(a, b float64, repeat bool) {
	e.a.Add(1, a)
	e.b.Add(1, b)
	e.sum.Add(1, a+b)
	if !repeat {
		e.distinct++
	}
}

// Lead is a's over b, and its 95% interval. Each is nil if it is infinite or not known.
func (e *Elo) Lead() (lead, low, high *float64) {
	a, b, n := e.a.Value(), e.b.Value(), float64(e.a.Deals)
	at := func(points float64) *float64 {
		if elo := 400 * (math.Log10(points/(1-points)) - math.Log10(b/(1-b))); finite(elo) {
			return &elo
		}
		return nil
	}
	// The error of b's points is carried over to a's, by the ratio of the Elo curve's slopes.
	ratio := a * (1 - a) / (b * (1 - b))
	twiceCovariance := e.sum.Variance() - e.a.Variance() - e.b.Variance()
	variance := (e.a.Variance() - float64(ratio*twiceCovariance) + float64(ratio*ratio*e.b.Variance())) * (n - 1) / n
	if e.distinct < WarmUp || !(variance > 1e-12) {
		return at(a), nil, nil
	}
	reach := float64(z975 * math.Sqrt(variance/float64(e.distinct)))
	return at(a), at(a - reach), at(a + reach)
}
