package arena

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	clockgame "botarena/judge/internal/games/clock"
	"botarena/judge/internal/testkit"
	"botarena/judge/internal/text/textfile"
)

const (
	someHands = `"hands":["ABCDEFGH","IJKLMNOP","QRSTUVWX"]`
	deal      = someHands + `,"dealt":[["D<B"],["A<K"],["X<C"]]`
)

func TestIDs(t *testing.T) {
	lines := `{"id":"d1",` + deal + "}\n\n" + `{"id":7,` + deal + "}\n\ufeff{" + deal + "}\n" + `{"id":"d1",` + someHands + `,"dealt":[[],[],[]]}`
	deals, mistakes := parseDeals("d", []byte(lines), clockgame.Rules{})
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
		{`{"id":"` + strings.Repeat("x", maxIDBytes+1) + `",` + deal + "}", "d:1: \"id\" is longer"},
		{"[\n" + good + "]", `d:1: "[" is not a deal`},
		{"{\n" + deal + "\n}", "on one line"},
		{good + "\n" + good[:30], "d:3: the line ends before its object does"},
		{"{" + deal + "},", `d:1: "," follows the object`},
		{"{'id': 1}", "d:1: this is not JSON"},
		{`{"cards":2,` + deal + "}", `d:1: "cards" is 2, but`},
	} {
		_, mistakes := parseDeals("d", []byte(c.lines), clockgame.Rules{})
		if len(mistakes) != 1 || !strings.Contains(mistakes.Error(), c.want) {
			t.Errorf("%.40q: got %q, want %q alone", c.lines, mistakes.Error(), c.want)
		}
	}
}

func TestStopsSoonInAFileOfMistakes(t *testing.T) {
	if _, mistakes := parseDeals("d", []byte(strings.Repeat("{}\n", 10_000)), clockgame.Rules{}); len(mistakes) != textfile.MaxShown+1 {
		t.Errorf("read on to %d mistakes", len(mistakes))
	}
}

func TestSpellingAndOtherKeysChangeNothing(t *testing.T) {
	fields := []string{`"id":"a"`, `"cards":1.0`, someHands, `"dealt":[["D\u003cB"],["A<K"],["X<C"]]`, `"scores":[1,{"id":2}]`}
	want, _ := parseDeals("d", []byte(`{"id":"a",`+deal+"}"), clockgame.Rules{})
	testkit.Check(t, func(t *rapid.T) {
		space := rapid.StringMatching(`[ \t]{0,2}`).Draw(t, "space")
		line := space + "{" + strings.Join(rapid.Permutation(fields).Draw(t, "order"), space+","+space) + "}" + space
		if got, mistakes := parseDeals("d", []byte(line), clockgame.Rules{}); len(got) != 1 || !reflect.DeepEqual(got, want) {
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
		if deals, mistakes := parseDeals(name, data, clockgame.Rules{}); len(deals) != want || mistakes != nil {
			t.Errorf("%s: %d deals, %v", name, len(deals), mistakes)
		}
	}
}

func FuzzDeals(f *testing.F) {
	f.Add([]byte(`{"id":"a","cards":1,` + deal + "}\n{" + deal + "}"))
	f.Add([]byte("[{\n\"id\":{}}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		deals, mistakes := parseDeals("d", data, clockgame.Rules{})
		if len(deals) == 0 && len(mistakes) == 0 {
			t.Fatal("neither deals nor mistakes")
		}
		for _, d := range deals {
			if _, again, err := (clockgame.Rules{}).ReadDeal(d.Data); d.ID == "" || !json.Valid(d.Data) || string(again) != string(d.Data) {
				t.Fatalf("deal %q is not canonical: %s, %v", d.ID, d.Data, err)
			}
		}
	})
}

func TestAnOutsideDealKeepsItsIDWhereverItStands(t *testing.T) {
	const lines = `{"b": [1.0, 12345678901234567890], "a": "\u00e9"}` + "\n" + `{"a":"é","b":[1.0,12345678901234567890]}` + "\n" + `{"id":7}`
	before, _ := parseDeals("d", []byte(lines), outsideDeals{})
	after, _ := parseDeals("d", []byte("{}\n"+lines), outsideDeals{})
	if len(before) != 3 || !reflect.DeepEqual(before, after[1:]) {
		t.Fatalf("%v became %v", before, after)
	}
	const data = `{"a":"é","b":[1.0,12345678901234567890]}`
	if string(before[0].Data) != data || string(before[1].Data) != data || before[1].ID != before[0].ID+"-2" || before[2].ID != "7" {
		t.Errorf("got %s", before)
	}
}
