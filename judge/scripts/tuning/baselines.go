package main

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A method spends some games on a game, and answers with a setting.
type method func(g *invented, games int) []float64

// spsas is SPSA, with the usual exponents, at each of a wide grid of gains. It
// answers with its last step, or with the mean of the later half.
func spsas() (all []method) {
	for _, probe := range []float64{0.06, 0.12, 0.2, 0.3, 0.45, 0.7} {
		for rate := 0.002; rate < 2; rate *= 2 {
			all = append(all, spsa(rate, probe, false), spsa(rate, probe, true))
		}
	}
	return all
}

func spsa(rate, probe float64, average bool) method {
	inside := func(x float64) float64 { return min(max(x, 0), 1) }
	return func(g *invented, games int) []float64 {
		x, steps := slices.Clone(g.start), games/2
		up, down, mean := make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
		for step := 1; step <= steps; step++ {
			a, c := rate/math.Pow(float64(step+steps/10), 0.602), probe/math.Pow(float64(step), 0.101)
			for i := range x {
				d := c * float64(2*g.random.IntN(2)-1)
				up[i], down[i] = inside(x[i]+d), inside(x[i]-d)
			}
			scores := g.play(up, down)
			for i := range x {
				x[i] = inside(x[i] + a*(scores[0]-scores[1])/(up[i]-down[i]))
			}
			if step > steps/2 {
				floats.AddScaled(mean, 1/float64(steps-steps/2), x)
			}
		}
		if average {
			return mean
		}
		return x
	}
}

// randomSearches draw from 16 to 1,024 settings, the starting values among them,
// and race them on shared deals. Each stage keeps the better half or quarter.
func randomSearches() (all []method) {
	for count := 16; count <= 1024; count *= 2 {
		all = append(all, randomSearch(count, 2), randomSearch(count, 4))
	}
	return all
}

func randomSearch(count, cut int) method {
	type runner struct {
		x     []float64
		total float64
	}
	return func(g *invented, games int) []float64 {
		runners := []runner{{x: g.start}}
		for len(runners) < count {
			x := make([]float64, len(g.start))
			for i := range x {
				x[i] = g.random.Float64()
			}
			runners = append(runners, runner{x: x})
		}
		for len(runners) > 1 {
			var xs [][]float64
			for _, r := range runners {
				xs = append(xs, r.x)
			}
			stages := int(math.Ceil(math.Log2(float64(len(xs))) / math.Log2(float64(cut))))
			for range max(1, games/stages/len(xs)) {
				games -= len(xs)
				for i, score := range g.play(xs...) {
					runners[i].total += score
				}
			}
			slices.SortStableFunc(runners, func(a, b runner) int { return cmp.Compare(b.total, a.total) })
			runners = runners[:max(1, len(runners)/cut)]
		}
		return runners[0].x
	}
}
