package game

import "slices"

// A Range is the possible scores of a seat, with both ends.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Ranged are Rules of the judge's own, whose range depends on the cell.
type Ranged interface{ RangeIn(cell Params) Range }

// RetiredScore is what an outside referee's retired seat gets, whatever the referee
// gave it: the lowest possible score, or else the lowest of this game.
func (o Outcome) RetiredScore() float64 {
	if o.Range != nil {
		return o.Range.Min
	}
	return slices.Min(o.Scores)
}
