package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// imaginedTies is how many tied meetings each bot is given, spread over all
// the others. They keep an unbeaten bot's rating finite, and join groups of
// bots that never met.
const imaginedTies = 1.0

// wins counts how often each bot finished ahead of each other; a tie is half.
type wins struct {
	bots  int
	count []float64
}

func newWins(bots int) wins { return wins{bots, make([]float64, bots*bots)} }

func (w wins) of(a, b int) float64         { return w.count[a*w.bots+b] }
func (w wins) add(a, b int, count float64) { w.count[a*w.bots+b] += count }

// addAll adds or, with a sign of -1, takes away other's counts. Bot i here is
// bots[i] there.
func (w wins) addAll(other wins, bots []int, sign float64) {
	for i, a := range bots {
		for j, b := range bots {
			w.add(i, j, float64(sign*other.of(a, b)))
		}
	}
}

func (w wins) hasMet(bot int) bool {
	for other := range w.bots {
		if w.of(bot, other)+w.of(other, bot) > 0 {
			return true
		}
	}
	return false
}

// fit finds the likeliest Bradley-Terry strengths, as log-odds that add up to
// 0, by Newton's method from start.
func (w wins) fit(ties float64, start []float64) []float64 {
	const (
		settled   = 1e-7 // the next step would be about the square of this
		mostSteps = 500
		// longest bounds how far a step moves two bots apart, so that the curvature
		// changes little on the way and every step is an improvement.
		longest = 1.0
	)
	strengths := slices.Clone(start)
	slope, curvature := mat.NewVecDense(w.bots, nil), mat.NewSymDense(w.bots, nil)
	var factors mat.Cholesky
	var step mat.VecDense
	for range mostSteps {
		w.derive(strengths, ties/2/float64(w.bots-1), slope.RawVector().Data, curvature.RawSymmetric().Data)
		if !factors.Factorize(curvature) || factors.SolveVecTo(&step, slope) != nil {
			break // only rounding can do this, to odds beyond any run's size
		}
		length := mat.Max(&step) - mat.Min(&step)
		for i := range strengths {
			strengths[i] += step.AtVec(i) / max(1, length/longest)
		}
		if length < settled {
			break
		}
	}
	return strengths
}

// derive fills in the log-likelihood's slope, and the upper half of its
// curvature with the sign turned, when each count is raised by imagined.
func (w wins) derive(strengths []float64, imagined float64, slope, curvature []float64) {
	n := w.bots
	odds := make([]float64, n)
	for i, strength := range strengths {
		odds[i] = math.Exp(strength)
	}
	clear(slope)
	// Only differences of strength matter. A constant all through the curvature
	// makes it invertible, and each step add up to 0.
	for i := range curvature {
		curvature[i] = 1
	}
	for a := range n {
		for b := a + 1; b < n; b++ {
			won, lost := w.of(a, b)+imagined, w.of(b, a)+imagined
			p, q := odds[a]/(odds[a]+odds[b]), odds[b]/(odds[a]+odds[b])
			surprise, weight := float64(won*q)-float64(lost*p), float64((won+lost)*p*q)
			slope[a] += surprise
			slope[b] -= surprise
			curvature[a*n+a] += weight
			curvature[b*n+b] += weight
			curvature[a*n+b] -= weight
		}
	}
}
