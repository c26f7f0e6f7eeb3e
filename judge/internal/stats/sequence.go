package stats

import "math"

// WarmUp is the number of deals from which a Sequence learns the scale of the
// scores. They count like any others, but it has no interval before them.
const WarmUp = 20

// A Sequence estimates the mean difference between two bots that play the same
// deals. Its intervals hold all at once, so one may look after every deal and
// stop at will.
//
// It is the normal-mixture bound on a sum divided by its own root sum of
// squares. Between equal bots each difference is as likely to have either
// sign, and then the 5% holds exactly, however skewed or tied the scores.
type Sequence struct {
	differences, scores Mean
	// priorSquares is added to the sum of squares. It must not depend on which bot
	// had which score, and is fixed after the warm-up.
	priorSquares float64
}

// Add counts a deal on which the two bots had these mean scores.
func (s *Sequence) Add(a, b float64) {
	difference := a - b
	if Equal(a, b) {
		difference = 0
	}
	s.differences.Add(1, difference)
	if s.Deals() > WarmUp {
		return
	}
	s.scores.Add(1, a)
	s.scores.Add(1, b)
	s.priorSquares += difference * difference / 2
	if s.Deals() == WarmUp {
		// As if one deal had sent the two quite different ways, so that a run of
		// ties doesn't rule out a rare large difference.
		s.priorSquares += 2 * s.scores.Variance()
	}
}

// Deals is how many were added.
func (s *Sequence) Deals() int { return s.differences.Deals }

// Estimate is the mean of a less b, with its interval.
func (s *Sequence) Estimate() Estimate {
	mean, n := s.differences.Value(), float64(s.Deals())
	if s.Deals() < WarmUp {
		return Estimate{Value: mean}
	}
	if s.priorSquares == 0 { // every score so far was the same
		return Estimate{mean, mean, mean, s.differences.Variance() == 0}
	}
	// A mean at distance r is ruled out once (nr)² ≥ v·log(v/priorSquares/α²), where
	// v = squares + nr². The logarithm barely moves, so repetition solves for r².
	squares := float64(s.differences.Variance()*(n-1)) + s.priorSquares
	reach := 0.0
	for previous := -1.0; reach-previous > 1e-9*reach; {
		log := math.Log((squares + float64(n*reach)) / s.priorSquares / (Alpha * Alpha))
		if !(log < n) {
			return Estimate{Value: mean}
		}
		previous, reach = reach, squares*log/(n*(n-log))
	}
	return Estimate{mean, mean - math.Sqrt(reach), mean + math.Sqrt(reach), true}
}
