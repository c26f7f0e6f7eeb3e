package fourcards

import (
	"iter"
	"math/bits"
)

const minCards, maxCards = 2, 8

// A layout has a bit set for each corner whose card is face down. A flip has
// the same form, with a bit for each corner that it flips.
type layout uint8

// A layoutSet has a bit for each layout.
type layoutSet [1 << maxCards / 64]uint64

func (s *layoutSet) add(l layout)     { s[l/64] |= 1 << (l % 64) }
func (s layoutSet) has(l layout) bool { return s[l/64]>>(l%64)&1 == 1 }
func (s layoutSet) empty() bool       { return s == layoutSet{} }

// all yields the layouts in rising order.
func (s layoutSet) all() iter.Seq[layout] {
	return func(yield func(layout) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(layout(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// rules are a cell's parameters.
type rules struct {
	cards int
	goal  string
}

func (r rules) allDown() layout { return layout(uint(1)<<r.cards - 1) }

func (r rules) won(l layout) bool { return l == 0 || r.goal == goalSame && l == r.allDown() }

// turn moves the card at each corner i to corner i+steps, for steps from 0 to cards.
func (r rules) turn(l layout, steps int) layout {
	return (l<<steps | l>>(r.cards-steps)) & r.allDown()
}

// starts is every layout that the goblin may begin with.
func (r rules) starts() layoutSet {
	var s layoutSet
	for l := range 1 << r.cards {
		if !r.won(layout(l)) {
			s.add(layout(l))
		}
	}
	return s
}

// after is every layout that a goblin can still have after a flip and a turn.
func (r rules) after(before layoutSet, flip layout) layoutSet {
	var s layoutSet
	for l := range before.all() {
		if l ^= flip; r.won(l) || s.has(l) {
			continue
		}
		for steps := range r.cards {
			s.add(r.turn(l, steps))
		}
	}
	return s
}

// spell writes U or D for each corner, from corner 0.
func (r rules) spell(l layout) string {
	faces := make([]byte, r.cards)
	for corner := range faces {
		faces[corner] = "UD"[l>>corner&1]
	}
	return string(faces)
}
