package check

import (
	"fmt"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
)

func TestSizesOfClock(t *testing.T) {
	if got := fmt.Sprint(sizesOf(games.Lookup("clock").Spec())); got != "{map[cards:10] [map[cards:0]] [map[cards:1000]] [map[cards:100000]]}" {
		t.Error(got)
	}
}

func TestEverySizeIsLegal(t *testing.T) {
	specs := []game.Spec{{Params: []game.Param{{Name: "unbounded", Default: game.Int(2), ShapesDeal: true}, {Name: "word", Default: game.Text("a"), ShapesDeal: true}}}}
	for _, rules := range games.All() {
		specs = append(specs, rules.Spec())
	}
	for _, spec := range specs {
		s := sizesOf(spec)
		if len(s.large) == 0 {
			t.Errorf("%s has no large deal", spec.Name)
		}
		for _, cells := range [][]game.Params{s.small, s.large, s.largest} {
			for _, cell := range cells {
				for _, param := range spec.Params {
					if err := param.Check(cell[param.Name]); err != nil {
						t.Error(err)
					}
				}
			}
		}
	}
}

func TestALargeGridIsSampledToItsEnds(t *testing.T) {
	var cells []game.Params
	for i := range 100 {
		cells = append(cells, game.Params{"n": game.Int(i)})
	}
	s := sizesAmong(cells)
	if len(s.small)+1+len(s.large) != mostArenaCells || s.small[0]["n"] != "0" || s.large[len(s.large)-1]["n"] != "99" {
		t.Error(s)
	}
}
