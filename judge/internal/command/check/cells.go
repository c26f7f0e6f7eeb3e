package check

import (
	"maps"
	"slices"

	"botarena/judge/internal/game"
)

const (
	// largeFactor makes a large deal from the default one.
	largeFactor = 100
	// mostArenaCells bounds how many of an arena's cells are tried.
	mostArenaCells = 8
)

// sizes are the cells that a check plays. None holds a cell of an earlier one.
type sizes struct {
	usual        game.Params
	small, large []game.Params
	// largest is the most that the rules allow, which few arenas ask for.
	largest []game.Params
}

// sizesOf spreads cells over all that a game allows. Only the parameters that
// shape a deal grow by the factor; a limit on moves stays as it is.
func sizesOf(spec game.Spec) sizes {
	s := sizes{usual: spec.Defaults()}
	seen := []game.Params{s.usual}
	add := func(list *[]game.Params, name string, value game.Value) {
		cell := spec.Defaults()
		cell[name] = value
		if value != "" && !slices.ContainsFunc(seen, func(other game.Params) bool { return maps.Equal(cell, other) }) {
			seen, *list = append(seen, cell), append(*list, cell)
		}
	}
	for _, param := range spec.Params {
		for _, choice := range param.Choices {
			add(&s.small, param.Name, choice)
		}
		add(&s.small, param.Name, param.Min)
		switch large := game.Float(param.Default.Float() * largeFactor); {
		case param.ShapesDeal && param.Check(large) == nil:
			add(&s.large, param.Name, large)
			add(&s.largest, param.Name, param.Max)
		case param.Max.Float() <= large.Float():
			add(&s.large, param.Name, param.Max)
		}
	}
	return s
}

// sizesAmong picks from an arena's cells, always with the first and the last.
func sizesAmong(cells []game.Params) sizes {
	picked := cells
	if len(cells) > mostArenaCells {
		picked = nil
		for i := range mostArenaCells {
			picked = append(picked, cells[i*(len(cells)-1)/(mostArenaCells-1)])
		}
	}
	middle := (len(picked) - 1) / 2
	return sizes{usual: picked[middle], small: picked[:middle], large: picked[middle+1:]}
}
