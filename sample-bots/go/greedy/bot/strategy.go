package bot

import (
	"math"
	"slices"
	"strings"
)

const (
	// Guesses, in percent, that an undecided link X<Y will hold.
	chanceSteered = 70 // one of its letters is still in our hand
	chanceBlind   = 40 // the opponents decide it

	maxKept = 30    // eight letters can only serve so many cards
	point   = 10000 // worth is counted in small whole units, so that ties are exact
)

// payoff is what a card that holds pays, by its number of letters.
var payoff = [...]int{2: 1, 3: 3, 4: 6, 5: 12}

// A card is a chain of letters: "A<K<C" is {"A", "K", "C"}.
type card []string

// A position is what we know of the game.
type position struct {
	hand  []string
	hours map[string]int // where each placed letter is
}

type bot struct {
	kept []card
}

// keep returns the indexes of the best cards that are worth more than nothing.
func (b *bot) keep(m keepMessage) []int {
	empty := position{hand: m.Hand}
	worth := make([]int, len(m.Cards))
	best := []int{}
	for i, text := range m.Cards {
		worth[i] = empty.worth(strings.Split(text, "<"))
		if worth[i] > 0 {
			best = append(best, i)
		}
	}
	slices.SortStableFunc(best, func(i, j int) int { return worth[j] - worth[i] })
	best = best[:min(len(best), maxKept)]
	for _, i := range best {
		b.kept = append(b.kept, strings.Split(m.Cards[i], "<"))
	}
	return best
}

// turn tries every move, and returns the one that leaves our cards worth the most.
func (b *bot) turn(m turnMessage) move {
	p := position{hand: m.Hand, hours: map[string]int{}}
	for _, past := range m.Moves {
		p.hours[past.Letter] = past.Hour
	}
	best, bestWorth := move{}, math.MinInt
	for _, letter := range m.Hand {
		for _, hour := range m.Open {
			p.hours[letter] = hour
			total := 0
			for _, c := range b.kept {
				total += p.worth(c)
			}
			if total > bestWorth {
				best, bestWorth = move{letter, hour}, total
			}
		}
		delete(p.hours, letter)
	}
	return best
}

// worth estimates a card's score. Keeping it costs a point, and if every link
// holds, we get that point back with the payoff.
func (p position) worth(c card) int {
	prize := (payoff[len(c)] + 1) * point
	for i := 1; i < len(c); i++ {
		prize = prize * p.chance(c[i-1], c[i]) / 100
	}
	return prize - point
}

// chance estimates, in percent, that x<y will hold when the game ends.
func (p position) chance(x, y string) int {
	from, xPlaced := p.hours[x]
	to, yPlaced := p.hours[y]
	switch {
	case xPlaced && yPlaced:
		if gap := (to - from + 12) % 12; 1 <= gap && gap <= 5 {
			return 100
		}
		return 0
	case !xPlaced && slices.Contains(p.hand, x), !yPlaced && slices.Contains(p.hand, y):
		return chanceSteered
	default:
		return chanceBlind
	}
}
