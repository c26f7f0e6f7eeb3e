package clock

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"botarena/judge/internal/text"
)

// offeredCards is how many cards a terminal lists.
const offeredCards = 200

// offer lists the cards that a seat may keep.
func offer(r request) string {
	if len(r.Cards) == 0 {
		return "No cards were dealt.\n"
	}
	grid := text.NewGrid("", "<card", "pays", "<you hold")
	for i, c := range r.Cards[:min(len(r.Cards), offeredCards)] {
		held := slices.DeleteFunc(strings.Split(string(c), "<"), func(letter string) bool { return !slices.Contains(r.Hand, letter) })
		grid.Add(strconv.Itoa(i), string(c), strconv.Itoa(payoffs[c.length()]), strings.Join(held, " "))
	}
	return grid.String() + unlisted(len(r.Cards)-offeredCards)
}

func unlisted(cards int) string {
	if cards <= 0 {
		return ""
	}
	return "  and " + text.Number(cards) + " more\n"
}

// dial has a place for each hour, with 12 at the top.
const dial = `                %[12]s
       %[11]s           %[1]s
   %[10]s                   %[2]s
  %[9]s          +          %[3]s
   %[8]s                   %[4]s
       %[7]s           %[5]s
                %[6]s
`

// face draws the clock, with a dot for each free slot.
func face(moves []viewedMove) string {
	var at [hours + 1]string
	for _, m := range moves {
		at[m.Hour] += m.Letter
	}
	var places []any
	for hour := 1; hour <= hours; hour++ {
		places = append(places, fmt.Sprintf("%2d [%s%s]", hour, at[hour], strings.Repeat(".", slotsPerHour-len(at[hour]))))
	}
	return fmt.Sprintf(dial, places...)
}

// progress says how each kept card stands, and where its letters are.
func progress(kept []card, r request) string {
	if len(kept) == 0 {
		return "You kept no cards.\n"
	}
	hourOf := map[string]int{}
	for _, m := range r.Moves {
		hourOf[m.Letter] = m.Hour
	}
	grid := text.NewGrid("<card", "pays", "<state", "<letters")
	for _, c := range kept[:min(len(kept), offeredCards)] {
		chain, state := strings.Split(string(c), "<"), "met"
		var where []string
		for i, letter := range chain {
			switch hour := hourOf[letter]; {
			case hour != 0:
				where = append(where, fmt.Sprintf("%s at %d", letter, hour))
				if i > 0 && hourOf[chain[i-1]] != 0 && !follows(hourOf[chain[i-1]], hour) {
					state = "failed"
				}
				continue
			case slices.Contains(r.Hand, letter):
				where = append(where, letter+" yours")
			default:
				where = append(where, letter+" ?")
			}
			if state == "met" {
				state = "open"
			}
		}
		grid.Add(string(c), strconv.Itoa(payoffs[c.length()]), state, strings.Join(where, ", "))
	}
	return grid.String() + unlisted(len(kept)-offeredCards)
}
