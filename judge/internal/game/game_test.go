package game

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
)

func TestParamSaysWhatItTakes(t *testing.T) {
	cards := Param{Name: "cards", Default: Int(10), Min: Int(0), Max: Int(100)}
	goal := Param{Name: "goal", Default: Text("up"), Choices: []Value{Text("up"), Text("same")}}
	odds := Param{Name: "odds", Default: Float(0.5), Min: Int(0)}
	for _, c := range []struct {
		param Param
		value Value
		want  string
	}{
		{cards, Int(0), "<nil>"},
		{cards, Int(100), "<nil>"},
		{cards, Int(101), "cards must be a whole number from 0 to 100, not 101"},
		{cards, Float(1.5), "cards must be a whole number from 0 to 100, not 1.5"},
		{cards, Text("3"), `cards must be a whole number from 0 to 100, not "3"`},
		{goal, Text("same"), "<nil>"},
		{goal, Bool(true), "goal must be up or same, not true"},
		{odds, Int(2), "<nil>"},
		{odds, Int(-2), "odds must be a number of at least 0, not -2"},
	} {
		if got := fmt.Sprint(c.param.Check(c.value)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestValuesSortNumbersBySize(t *testing.T) {
	values := []Value{Int(100), Int(3), Float(-0.5), Int(20)}
	if slices.SortFunc(values, Value.Compare); fmt.Sprint(values) != "[-0.5 3 20 100]" {
		t.Errorf("got %v", values)
	}
}

func TestAValueHasOneSpellingAndIsAScalar(t *testing.T) {
	var values []Value
	if err := json.Unmarshal([]byte(`["\u0061<", "a\u003c"]`), &values); err != nil || values[0] != values[1] || values[0].String() != "a<" {
		t.Errorf("got %q, %v", values, err)
	}
	for _, literal := range []string{`[[1]]`, `[{}]`, `[null]`} {
		if json.Unmarshal([]byte(literal), &values) == nil {
			t.Errorf("accepted %s", literal)
		}
	}
}

// FuzzIndexes holds the shortcut in Indexes to what a JSON parser would read.
func FuzzIndexes(f *testing.F) {
	for _, list := range []string{`[]`, `[ ]`, `[0, 2 ,1.0]`, `[1,1]`, `[9]`, `[-0]`, `["1,2"]`, `[[1],2]`, `[1e0]`, `[0.5]`, `null`, `7`, `[null]`} {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		var reply Reply
		if json.Unmarshal([]byte(`{"list":`+list+`}`), &reply) != nil {
			return
		}
		got, err := reply.Indexes("list", 5)
		if err != nil {
			return
		}
		var want []float64
		if err := json.Unmarshal(reply["list"], &want); err != nil ||
			!slices.EqualFunc(got, want, func(i int, f float64) bool { return float64(i) == f && i >= 0 && i < 5 }) {
			t.Errorf("read %v from %s", got, list)
		}
	})
}
