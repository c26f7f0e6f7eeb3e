package search

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	mostSteps = 6
	stepOdds  = 0.5 // that a range has one more step, before any game
)

// findSteps looks afresh for values at which the score jumps, as it does where a
// bot compares a constant with something. A smooth model would round off such an
// edge, and keep well away from a top that lies beside it.
func (m *model) findSteps(data []observation) {
	for _, stairs := range m.stairs {
		clear(stairs)
	}
	for range mostSteps {
		m.observe(data)
		var inverse mat.SymDense
		m.factor.InverseTo(&inverse)
		var stairs, rises []float64
		most := 0.0 // even odds
		for i, p := range m.space {
			if p.Ordered {
				if logOdds, found := m.step(i, &inverse); logOdds > most {
					most, stairs, rises = logOdds, m.stairs[i], found
				}
			}
		}
		if stairs == nil {
			return
		}
		floats.Add(stairs, floats.CumSum(rises, rises))
	}
}

// step weighs one more step in a range, whose height is about the model's unit.
// A value's rise is the chance that the step lies just below it, times its height squared.
func (m *model) step(parameter int, inverse *mat.SymDense) (logOdds float64, rises []float64) {
	value := func(i int) int { return m.data[i].setting[parameter] }
	order := make([]int, len(m.data))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(value(i), value(j)) })

	count := len(m.space[parameter].Values)
	evidence, rises := slices.Repeat([]float64{math.Inf(-1)}, count), make([]float64, count)
	pull, precision := 0.0, 1.0 // on the height of all that lies below the step
	for n, i := range order[:len(order)-1] {
		pull, precision = pull+m.solved.AtVec(i), precision+inverse.At(i, i)
		for _, j := range order[:n] {
			precision += 2 * inverse.At(i, j)
		}
		height := pull / precision
		for v := value(i) + 1; v <= value(order[n+1]); v++ {
			evidence[v], rises[v] = (pull*height-math.Log(precision))/2, height*height
		}
	}
	total := floats.LogSumExp(evidence)
	for v := range rises {
		rises[v] *= math.Exp(evidence[v] - total)
	}
	return total + math.Log(stepOdds/float64(count)), rises
}
