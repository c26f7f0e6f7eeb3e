package arena

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

func gauntletOf(keys string) string {
	return "game: clock\nopponents: [builtin: greedy]\nbots:\n- {path: mine.py, " + keys + "}"
}

func TestASweepMakesABotForEachCombination(t *testing.T) {
	testkit.Enter(t, files{"mine.py": "pass"})
	s, err := read(t, gauntletOf("env: {WAIT: [70, 0.80], MODE: [fast, deep], N: 1}"))
	must(t, err)
	if want := "mine@MODE=deep+WAIT=0.80,mine@MODE=deep+WAIT=70,mine@MODE=fast+WAIT=0.80,mine@MODE=fast+WAIT=70"; names(s) != want {
		t.Fatalf("got %s, want %s", names(s), want)
	}
	if got := fmt.Sprint(s.Bots[1].Declared.Env, *s.Bots[1].Sweep); got != "[MODE=deep N=1 WAIT=70] {mine map[MODE:deep WAIT:70]}" {
		t.Errorf("got %s", got)
	}

	long := strings.Repeat("é", MaxNameBytes)
	s, err = read(t, gauntletOf("env: {A: ["+long+"1, "+long+"2]}"))
	must(t, err)
	if len(s.Bots) != 2 || len(s.Bots[0].Name) > MaxNameBytes {
		t.Errorf("got %s", names(s))
	}
}

func TestRanges(t *testing.T) {
	testkit.Enter(t, files{"mine.py": "pass"})
	s, err := read(t, gauntletOf("tune: {A: {min: -1, max: 1e3}, B: {min: 0, max: 1.0}, C: [x, 2]}"))
	must(t, err)
	want := []setup.Range{{Name: "A", Min: -1, Max: 1000, Whole: true}, {Name: "B", Max: 1}, {Name: "C", Choices: []string{"x", "2"}}}
	if !reflect.DeepEqual(s.Bots[0].Tune, want) {
		t.Errorf("got %+v", s.Bots[0].Tune)
	}
}

func TestMistakesInVariables(t *testing.T) {
	testkit.Enter(t, files{"mine.py": "pass"})
	var huge string
	for i := range 100 {
		huge += fmt.Sprintf("V%d: [0, 1],", i)
	}
	for keys, want := range map[string]string{
		"env: {" + huge + "}":                   "more than 10,000 bots",
		"env: {A: []}":                          "the list for A is empty",
		"env: {A: [1, 1]}":                      `has "1" twice`,
		"env: {A: [[1]]}":                       "must be plain text",
		"env: {A: {min: 0, max: 1}}":            "under tune if it is a range",
		"tune: [A]":                             "tune needs keys and values",
		"tune: {A: 5}":                          "needs a range or a list",
		"tune: {A=: [1]}":                       "can't name a variable",
		"tune: {A: {min: 0}}":                   "needs both min and max",
		"tune: {A: {min: 2, max: 1}}":           "less than its max",
		"tune: {A: {min: 0, max: .inf}}":        "the max of A can't be",
		"tune: {A: {min: 0, max: 1e300}}":       "the max of A can't be",
		"tune: {A: {min: 0, max: 9, speed: 1}}": `no key "speed"`,
	} {
		if _, err := read(t, gauntletOf(keys)); err == nil || !strings.HasPrefix(err.Error(), "arena.yaml:4: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", keys, err, want)
		}
	}
}
