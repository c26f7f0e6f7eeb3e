package stats

import (
	"math"
	"slices"
)

// A Play stands for all that happened in some games. Deals with the same Play are
// repeats, and count as one. 0 is not known, and repeats nothing.
type Play uint64

// And stands for both, in this order.
func (p Play) And(other Play) Play {
	const odd = 0x9e3779b97f4a7c15
	if p == 0 || other == 0 {
		return 0
	}
	return (p^p>>32)*odd + other
}

// Plays has a Play for each deal whose play is known.
type Plays []Play

// Add counts a deal.
func (p *Plays) Add(play Play) {
	if play != 0 {
		*p = append(*p, play)
	}
}

// Repeats counts the deals that went as an earlier one did.
func (p Plays) Repeats() int {
	return len(p) - len(slices.Compact(slices.Sorted(slices.Values(p))))
}

// withoutRepeats is how much larger a standard error is for the deals that differ than for all.
func withoutRepeats(deals, different int) float64 {
	return math.Sqrt(float64(deals) / float64(different))
}
