package stats

import (
	"math"
	"slices"
)

// A field adds up what the imagined ties need: a term for every two bots. Each
// bot's sum is a smooth function of its strength, so with many bots it is found
// at a few strengths, the nodes, and interpolated to within rounding.
type field struct {
	// weights has a row for each node: its p(1-p) against each bot.
	weights []float64
	// shares has a row for each bot: each node's part in its sum. It is empty if
	// the bots are the nodes.
	shares []float64
	sums   []float64 // by node
}

// place returns each bot's surprise at a tie with every bot, and its total weight.
func (f *field) place(strengths, odds []float64) (surprises, weights []float64) {
	n, nodes := len(odds), odds
	low, high := slices.Min(strengths)-0.5, slices.Max(strengths)+0.5
	f.shares, f.weights = f.shares[:0], f.weights[:0]
	// The logistic curve's poles are π from the real line, which sets how many
	// Chebyshev nodes bring the error down to e⁻³².
	if count := 2 + int(32/math.Asinh(2*math.Pi/(high-low))); 2*count < n {
		nodes = exps(f.interpolate(strengths, low, high, count))
	}
	surprises, weights = make([]float64, len(nodes)), make([]float64, len(nodes))
	for i, node := range nodes {
		for _, other := range odds {
			scale := 1 / (node + other)
			p, q := float64(node*scale), float64(other*scale)
			surprises[i] += (q - p) / 2
			weights[i] += float64(p * q)
			f.weights = append(f.weights, p*q)
		}
	}
	f.sums = make([]float64, len(nodes))
	return f.spread(surprises, make([]float64, n)), f.spread(weights, make([]float64, n))
}

// interpolate chooses the nodes, and sets the shares by the barycentric formula.
func (f *field) interpolate(strengths []float64, low, high float64, count int) []float64 {
	nodes, factors := make([]float64, count), make([]float64, count)
	for i := range nodes {
		sin, cos := math.Sincos(math.Pi * (float64(i) + 0.5) / float64(count))
		nodes[i], factors[i] = (low+high+float64((high-low)*cos))/2, sin*float64(1-2*(i%2))
	}
	row := make([]float64, count)
	for _, strength := range strengths {
		for i, node := range nodes {
			row[i] = factors[i] / (strength - node + 1e-200) // a bot may sit on a node
		}
		scale := 1 / sum(row)
		for _, share := range row {
			f.shares = append(f.shares, share*scale)
		}
	}
	return nodes
}

// weigh sets each bot's sum of v over all bots, by their weights against it.
func (f *field) weigh(v, byBot []float64) {
	for i := range f.sums {
		f.sums[i] = dot(v, f.weights[i*len(v):])
	}
	f.spread(f.sums, byBot)
}

func (f *field) spread(byNode, byBot []float64) []float64 {
	if len(f.shares) == 0 {
		copy(byBot, byNode)
		return byBot
	}
	for i := range byBot {
		byBot[i] = dot(byNode, f.shares[i*len(byNode):])
	}
	return byBot
}
