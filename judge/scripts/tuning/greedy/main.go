// Greedy plays as the greedy sample does, but reads its three constants from
// the environment. It trades the sample's clarity for speed.
package main

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

var (
	steered, _ = strconv.Atoi(os.Getenv("STEERED"))
	blind, _   = strconv.Atoi(os.Getenv("BLIND"))
	maxKept, _ = strconv.Atoi(os.Getenv("KEPT"))
)

type move struct {
	Letter string `json:"letter"`
	Hour   int    `json:"hour"`
}

// A position is indexed by letter.
type position struct {
	held, placed [128]bool
	hours        [128]int
}

func (p *position) worth(card string) int {
	const point = 10000
	prize := [...]int{3: 2, 5: 4, 7: 7, 9: 13}[len(card)] * point
	for i := 2; i < len(card); i += 2 {
		switch x, y := card[i-2], card[i]; {
		case p.placed[x] && p.placed[y]:
			if gap := (p.hours[y] - p.hours[x] + 12) % 12; gap < 1 || gap > 5 {
				prize = 0
			}
		case !p.placed[x] && p.held[x], !p.placed[y] && p.held[y]:
			prize = prize * steered / 100
		default:
			prize = prize * blind / 100
		}
	}
	return prize - point
}

func (p *position) keep(cards []string) (indexes []int, kept []string) {
	indexes = []int{}
	for i, card := range cards {
		if p.worth(card) > 0 {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(i, j int) int { return p.worth(cards[j]) - p.worth(cards[i]) })
	indexes = indexes[:min(len(indexes), maxKept)]
	for _, i := range indexes {
		kept = append(kept, cards[i])
	}
	return indexes, kept
}

func (p *position) turn(hand []string, open []int, kept []string) (best move) {
	most := math.MinInt
	for _, letter := range hand {
		touched, before := []string{}, 0
		for _, card := range kept {
			if strings.Contains(card, letter) {
				touched, before = append(touched, card), before+p.worth(card)
			}
		}
		p.placed[letter[0]] = true
		for _, hour := range open {
			p.hours[letter[0]] = hour
			gain := -before
			for _, card := range touched {
				gain += p.worth(card)
			}
			if gain > most {
				best, most = move{letter, hour}, gain
			}
		}
		p.placed[letter[0]] = false
	}
	return best
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var kept []string
	for {
		var m struct {
			Type        string
			Hand, Cards []string
			Open        []int
			Moves       []move
		}
		if in.Decode(&m) != nil {
			return
		}
		var p position
		for _, letter := range m.Hand {
			p.held[letter[0]] = true
		}
		for _, past := range m.Moves {
			p.placed[past.Letter[0]], p.hours[past.Letter[0]] = true, past.Hour
		}
		switch m.Type {
		case "start":
			out.Encode(map[string]bool{"ready": true, "reusable": true})
		case "keep":
			var indexes []int
			indexes, kept = p.keep(m.Cards)
			out.Encode(map[string][]int{"keep": indexes})
		case "turn":
			out.Encode(p.turn(m.Hand, m.Open, kept))
		}
	}
}
