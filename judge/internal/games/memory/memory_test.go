package memory

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
)

// A script replies with its cards, and then crashes.
type script struct {
	cards []string
	sent  []string
	fault *game.Fault
}

func (s *script) Ask(requests ...game.Request) ([]game.Reply, error) {
	s.sent = append(s.sent, string(requests[0].Message))
	if len(s.sent) > len(s.cards) {
		return []game.Reply{nil}, nil
	}
	return []game.Reply{{"card": []byte(s.cards[len(s.sent)-1])}}, nil
}

func (s *script) Retire(_ int, fault *game.Fault) { s.fault = fault }

func play(t *testing.T, cards string, limit int, flips string) (game.Outcome, *script) {
	t.Helper()
	s := &script{cards: strings.Fields(flips)}
	deal := game.Deal{Params: game.Params{"max_flips": game.Int(limit)}, Data: fmt.Appendf(nil, `{"cards":"%s"}`, cards)}
	outcome, err := Rules{}.Play(deal, s)
	if err != nil {
		t.Fatal(err)
	}
	return outcome, s
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		name        string
		limit       int
		flips       string
		want, fault string
	}{
		{"straight through", 20, "1 3 2 4", "[-4] [[4 2 100]]", ""},
		{"on the last flip allowed", 4, "1 3 2 4", "[-4] [[4 2 100]]", ""},
		{"one flip short", 3, "1 3 2 4", "[-4] [[3 1 0]]", ""},
		{"a pair pays once", 20, "1 3 3 1 1 3 2 4", "[-8] [[8 2 100]]", ""},
		{"past four flips a pair", 20, "1 2 1 2 1 2 1 3 2 4", "[-10] [[10 2 50]]", ""},
		{"a pair across two turns", 4, "2 1 3 4", "[-5] [[4 0 0]]", ""},
		{"written as fractions", 20, "1.0 3.0 2 4", "[-4] [[4 2 100]]", ""},
		{"a crash", 20, "1 3", "[-21] [[2 1 0]]", ""},
		{"face up", 20, "1 3 4 4", "[-21] [[3 1 0]]", `it flipped card 4, which is face up. Fix: reply like {"card":1}, with a card from 1 to 4 other than 4.`},
		{"card 0", 20, "0", "[-21] [[0 0 0]]", `it flipped card 0, which doesn't exist. Fix: reply like {"card":1}, with a card from 1 to 4.`},
		{"past the end", 20, "5", "[-21] [[0 0 0]]", `it flipped card 5, which doesn't exist. Fix: reply like {"card":1}, with a card from 1 to 4.`},
	} {
		outcome, s := play(t, "ABAB", c.limit, c.flips)
		fault := ""
		if s.fault != nil {
			fault = s.fault.Detail()
		}
		if got := fmt.Sprint(outcome.Scores, outcome.Details); got != c.want || fault != c.fault {
			t.Errorf("%s: got %s and fault %q", c.name, got, fault)
		}
	}
}

func TestMessagesAndStory(t *testing.T) {
	outcome, s := play(t, "ABCABC", 20, "1 2 4 1 5")
	check := func(got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	check([]string{s.sent[0], s.sent[1], s.sent[4]}, []string{
		`{"type":"flip","last":null,"flips":0,"candies":0}`,
		`{"type":"flip","last":{"card":1,"letter":"A"},"flips":1,"candies":0}`,
		`{"type":"flip","last":{"card":1,"letter":"A"},"flips":4,"candies":1}`,
	})
	check(outcome.Story.Frames(0)[1:], []string{
		"Flips 1 and 2: card 1 is A, card 2 is B.\n  AB....",
		"Flips 3 and 4: card 4 is A, card 1 is A: candy 1 of 3.\n  *B.*..",
		"Flip 5: card 5 is B.\n  *B.*B.",
	})
	check(outcome.Story.View(0), View{Cards: "AB?AB?", Flips: []int{1, 2, 4, 1, 5}, Candies: []int{4}})
	check(outcome.Story.View(game.Everyone).(View).Cards, "ABCABC")
}

func TestALongGamesViewIsCut(t *testing.T) {
	outcome, _ := play(t, "ABAB", maxFlips, strings.Repeat("1 2 ", maxViewFlips/2)+"1 3")
	if view := outcome.Story.View(0).(View); len(view.Flips) != maxViewFlips || view.Omitted != 2 || len(view.Candies) != 0 {
		t.Errorf("%d flips, %d omitted, candies %v", len(view.Flips), view.Omitted, view.Candies)
	}
}

func TestDealsAreUniform(t *testing.T) {
	const deals, packs = 18_000, 90 // 6! / 2³ packs of three pairs
	counts := map[string]float64{}
	for number := range deals {
		counts[generate(seed.Derive(strconv.Itoa(number)), 3)]++
	}
	chiSquare := 0.0
	for _, count := range counts {
		chiSquare += math.Pow(count-deals/packs, 2) / (deals / packs)
	}
	const oneInAThousand = 136
	if len(counts) != packs || chiSquare > oneInAThousand {
		t.Errorf("%d packs, chi-square %.0f", len(counts), chiSquare)
	}
}

func TestReadDeal(t *testing.T) {
	for line, want := range map[string]string{
		`{"id":"d","cards":"ABBA","note":1}`:          `map[pairs:2] {"cards":"ABBA"}`,
		`{"pairs":1.0,"cards":"AA"}`:                  `map[pairs:1] {"cards":"AA"}`,
		`{"pairs":3,"cards":"ABBA"}`:                  `"pairs" is 3, but "cards" holds 2 pairs`,
		`{"pairs":"2","cards":"ABBA"}`:                `"pairs" is "2", not a whole number`,
		`{}`:                                          `"cards" must be a string of capital letters`,
		`{"cards":["A","A"]}`:                         `"cards" must be a string of capital letters`,
		`{"cards":"AbbA"}`:                            `"cards" must be a string of capital letters`,
		`{"cards":"ABA"}`:                             `"cards" has 3 letters`,
		`{"cards":"ACCA"}`:                            `"cards" has B 0 times: in 4 cards, write each letter from A to B twice`,
		`{"cards":"` + strings.Repeat("A", 54) + `"}`: `up to 52`,
	} {
		params, data, err := Rules{}.ReadDeal([]byte(line))
		got := fmt.Sprintf("%v %s", params, data)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func FuzzReadDeal(f *testing.F) {
	f.Add([]byte(`{"id":"d","pairs":3,"cards":"ABCCBA"}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		params, data, err := Rules{}.ReadDeal(line)
		if err != nil {
			return
		}
		again, same, err := Rules{}.ReadDeal(data)
		if err != nil || !json.Valid(data) || string(same) != string(data) || again["pairs"] != params["pairs"] {
			t.Errorf("%s was read as %s, and that as %s, %v", line, data, same, err)
		}
	})
}
