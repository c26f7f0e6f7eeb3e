package memory

import (
	"bytes"
	"fmt"
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// maxViewFlips keeps a View under 100 KB.
const maxViewFlips = 20_000

// A View is a game for the report's viewer. Flips 1 and 2 make a turn, as do 3
// and 4, and so on; after each turn both cards go face down again.
type View struct {
	// Cards has card n's letter at index n-1, or ? if this point of view never saw it.
	Cards string `json:"cards"`
	// Flips are the cards flipped, in order.
	Flips []int `json:"flips"`
	// Candies are the flips that won one, counting from 1.
	Candies []int `json:"candies"`
	// Omitted counts the flips after those listed.
	Omitted int `json:"omitted"`
}

// View implements game.Story.
func (r *round) View(seat int) any {
	shown := r.flips[:min(len(r.flips), maxViewFlips)]
	won, _ := slices.BinarySearch(r.candies, len(shown)+1)
	view := View{Cards: r.cards, Flips: append([]int{}, shown...), Candies: append([]int{}, r.candies[:won]...), Omitted: len(r.flips) - len(shown)}
	if seat != game.Everyone {
		seen := bytes.Repeat([]byte("?"), len(r.cards))
		for _, card := range shown {
			seen[card-1] = r.letter(card)
		}
		view.Cards = string(seen)
	}
	return view
}

// Step is the step of the view, and the frame, that shows the nth request.
func (*round) Step(_, request int) (step, frame int) { return request, (request + 1) / 2 }

// Ending says how the game ended.
func (r *round) Ending() string {
	found := fmt.Sprintf("%d of %s found", len(r.candies), text.Count(r.pairs(), "pair"))
	switch {
	case r.finished():
		return fmt.Sprintf("Every pair was found in %s.", text.Count(len(r.flips), "flip"))
	case len(r.flips) == r.limit:
		return fmt.Sprintf("The game reached its limit of %s, with %s.", text.Count(r.limit, "flip"), found)
	}
	return fmt.Sprintf("The bot was retired, with %s.", found)
}

// Frames implements game.Story, with a frame for each turn.
func (r *round) Frames(seat int) []string {
	row := bytes.Repeat([]byte("."), len(r.cards))
	opening := fmt.Sprintf("%d cards lie face down, shown in tens: . is unseen, a letter seen, and * matched.", len(r.cards))
	if seat == game.Everyone {
		opening += "\n" + inTens([]byte(r.cards))
	}
	frames := []string{opening}
	flips := 0
	for turn := range slices.Chunk(r.flips, 2) {
		var seen []string
		for _, card := range turn {
			seen = append(seen, fmt.Sprintf("card %d is %c", card, r.letter(card)))
			if row[card-1] == '.' {
				row[card-1] = r.letter(card)
			}
		}
		flips += len(turn)
		frame := fmt.Sprintf("Flip %d: %s", flips, seen[0])
		if len(turn) == 2 {
			frame = fmt.Sprintf("Flips %d and %d: %s, %s", flips-1, flips, seen[0], seen[1])
		}
		if index, won := slices.BinarySearch(r.candies, flips); won {
			frame += fmt.Sprintf(": candy %d of %d", index+1, r.pairs())
			row[turn[0]-1], row[turn[1]-1] = '*', '*'
		}
		frames = append(frames, frame+".\n"+inTens(row))
	}
	return frames
}

func inTens(row []byte) string {
	return "  " + string(bytes.Join(slices.Collect(slices.Chunk(row, 10)), []byte(" ")))
}
