package store

import (
	"maps"
	"slices"
	"strings"

	"botarena/judge/internal/setup"
)

// Conditions are what could change a result and is not in the arena, such as a
// limit or an interpreter's version. Each has every value that it has had, since
// a run may be played on several machines.
type Conditions map[string][]string

// Add notes a value, if it is new.
func (c Conditions) Add(name string, values ...string) {
	c[name] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c[name], values))))
}

// Join adds all of other.
func (c Conditions) Join(other Conditions) {
	for name, values := range other {
		c.Add(name, values...)
	}
}

// differences leaves out what only one side knows: the other was stored before
// that was recorded, or has no bot that uses it.
func (c Conditions) differences(other Conditions) (all []setup.Difference) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if other[name] != nil && !slices.Equal(c[name], other[name]) {
			all = append(all, setup.Difference{What: name, A: strings.Join(c[name], " and "), B: strings.Join(other[name], " and "), Scope: setup.Notes})
		}
	}
	return all
}
