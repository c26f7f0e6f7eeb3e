package record

import (
	"fmt"
	"math"
	"testing"

	"botarena/judge/internal/game"
)

func TestLinesKeepTheirBytes(t *testing.T) {
	spec := game.Spec{Name: "g", Seats: 2, Params: []game.Param{{Name: "z"}, {Name: "a"}}}
	deal := game.Deal{Params: game.Params{"a": game.Text("x <y"), "z": "1.0"}}
	start := fmt.Sprintf(`{"type":"start","protocol":1,"game":"g","seat":1,"seats":2,"seed":%d,"params":`, deal.BotSeed(1))
	for want, got := range map[string][]byte{
		start + `{"z":1.0,"a":"x \u003cy"}}`:                                StartLine(spec, deal, 1),
		start + `{}}`:                                                       StartLine(game.Spec{Name: "g", Seats: 2}, game.Deal{}, 1),
		`{"type":"t","m":{},"move_ms":1000,"bank_ms":0}`:                    AppendRequest(nil, []byte(`{"type":"t","m":{}}`), 1000, 0),
		`{"type":"end","scores":[0,-2.5,0.0000001,1000000000000000000000]}`: EndLine([]float64{math.Copysign(0, -1), -2.5, 1e-7, 1e21}),
	} {
		if string(got) != want+"\n" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
