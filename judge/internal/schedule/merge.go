package schedule

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"botarena/judge/internal/setup"
)

// A seating is who sits where, on any deal.
type seating struct {
	bots []*setup.Bot
	only []int // as in Game
	// ambiguous means that the names don't say which seat counts.
	ambiguous bool
}

func (a seating) compare(b seating) int {
	return cmp.Or(slices.CompareFunc(a.bots, b.bots, byName), slices.Compare(a.only, b.only))
}

func byName(a, b *setup.Bot) int { return strings.Compare(a.Name, b.Name) }

func pick[T any](from []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = from[index]
	}
	return picked
}

// merge joins one or more ordered streams into one.
func merge(streams []iter.Seq[seating]) iter.Seq[seating] {
	if len(streams) == 1 {
		return streams[0]
	}
	return func(yield func(seating) bool) {
		next, stop := iter.Pull(merge(streams[:len(streams)/2]))
		defer stop()
		a, more := next()
		for b := range merge(streams[len(streams)/2:]) {
			for ; more && a.compare(b) < 0; a, more = next() {
				if !yield(a) {
					return
				}
			}
			if !yield(b) {
				return
			}
		}
		for more && yield(a) {
			a, more = next()
		}
	}
}
