package deals

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/games/clock"
	"botarena/judge/internal/testkit"
	"botarena/judge/internal/textfile"
)

const (
	hands = `"hands":["ABCDEFGH","IJKLMNOP","QRSTUVWX"]`
	deal  = hands + `,"dealt":[["D<B"],["A<K"],["X<C"]]`
)

func TestIDs(t *testing.T) {
	lines := `{"id":"d1",` + deal + "}\n\n" + `{"id":7,` + deal + "}\n\ufeff{" + deal + "}\n" + `{"id":"d1",` + hands + `,"dealt":[[],[],[]]}`
	deals, mistakes := Parse("d", []byte(lines), clock.Game{})
	var got []string
	for _, d := range deals {
		got = append(got, d.ID+"/"+d.Params["cards"].String())
	}
	if fmt.Sprint(got) != "[d1/1 7/1 3/1 d1/0]" || mistakes != nil {
		t.Errorf("got %v, %v", got, mistakes)
	}
}

func TestMistakes(t *testing.T) {
	good := `{"id":"a",` + deal + "}\n"
	for _, c := range []struct{ lines, want string }{
		{" \n", "d: it holds no deals"},
		{good + good, `d:2: the id "a" is also on line 1`},
		{good + `{"id":"b","id":"c",` + deal + "}", `d:2: the key "id" is given twice`},
		{`{"id":null,` + deal + "}", `d:1: "id" is null`},
		{`{"id":" ",` + deal + "}", `d:1: "id" is " "`},
		{`{"id":"` + strings.Repeat("x", MaxIDBytes+1) + `",` + deal + "}", "d:1: \"id\" is longer"},
		{"[\n" + good + "]", `d:1: "[" is not a deal`},
		{"{\n" + deal + "\n}", "on one line"},
		{good + "\n" + good[:30], "d:3: the line ends before its object does"},
		{"{" + deal + "},", `d:1: "," follows the object`},
		{"{'id': 1}", "d:1: this is not JSON"},
		{`{"cards":2,` + deal + "}", `d:1: "cards" is 2, but`},
	} {
		_, mistakes := Parse("d", []byte(c.lines), clock.Game{})
		if len(mistakes) != 1 || !strings.Contains(mistakes.Error(), c.want) {
			t.Errorf("%.40q: got %q, want %q alone", c.lines, mistakes.Error(), c.want)
		}
	}
}

func TestStopsSoonInAFileOfMistakes(t *testing.T) {
	if _, mistakes := Parse("d", []byte(strings.Repeat("{}\n", 10_000)), clock.Game{}); len(mistakes) != textfile.MaxShown+1 {
		t.Errorf("read on to %d mistakes", len(mistakes))
	}
}

func TestSpellingAndOtherKeysChangeNothing(t *testing.T) {
	fields := []string{`"id":"a"`, `"cards":1.0`, hands, `"dealt":[["D\u003cB"],["A<K"],["X<C"]]`, `"scores":[1,{"id":2}]`}
	want, _ := Parse("d", []byte(`{"id":"a",`+deal+"}"), clock.Game{})
	testkit.Check(t, func(t *rapid.T) {
		space := rapid.StringMatching(`[ \t]{0,2}`).Draw(t, "space")
		line := space + "{" + strings.Join(rapid.Permutation(fields).Draw(t, "order"), space+","+space) + "}" + space
		if got, mistakes := Parse("d", []byte(line), clock.Game{}); len(got) != 1 || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %v, %v", line, got, mistakes)
		}
	})
}

func TestTheCoursesFiles(t *testing.T) {
	for name, want := range map[string]int{"course/games.jsonl": 262, "course/deals.jsonl": 24} {
		data, err := os.ReadFile(testkit.Shared(t, name))
		if err != nil {
			t.Fatal(err)
		}
		if deals, mistakes := Parse(name, data, clock.Game{}); len(deals) != want || mistakes != nil {
			t.Errorf("%s: %d deals, %v", name, len(deals), mistakes)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"id":"a","cards":1,` + deal + "}\n{" + deal + "}"))
	f.Add([]byte("[{\n\"id\":{}}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		deals, mistakes := Parse("d", data, clock.Game{})
		if len(deals) == 0 && len(mistakes) == 0 {
			t.Fatal("neither deals nor mistakes")
		}
		for _, d := range deals {
			if _, again, err := (clock.Game{}).ReadDeal(d.Data); d.ID == "" || !json.Valid(d.Data) || string(again) != string(d.Data) {
				t.Fatalf("deal %q is not canonical: %s, %v", d.ID, d.Data, err)
			}
		}
	})
}
