package clock

const (
	seats        = 3
	letters      = 24
	handSize     = letters / seats
	hours        = 12
	slotsPerHour = letters / hours
	// reach is how many hours clockwise a letter may lie from the one before it.
	reach = 5

	shortestCard, longestCard = 2, 5
	maxCards                  = 100_000
	penalty                   = -1
)

// payoffs is what a card that holds pays, by its number of letters.
var payoffs = [longestCard + 1]int{2: 1, 3: 3, 4: 6, 5: 12}

// A card is a chain of distinct letters, written like "A<K<C".
type card string

func (c card) length() int { return (len(c) + 1) / 2 }

// A move puts a letter at an hour.
type move struct {
	seat   int
	letter byte
	hour   int
}

// A board is the clock face.
type board struct {
	hourOf [letters]int // 0 until placed
	filled [hours + 1]int
}

func (b *board) place(m move) {
	b.hourOf[m.letter-'A'] = m.hour
	b.filled[m.hour]++
}

func (b *board) openHours() []int {
	open := make([]int, 0, hours)
	for hour := 1; hour <= hours; hour++ {
		if b.filled[hour] < slotsPerHour {
			open = append(open, hour)
		}
	}
	return open
}

// follows reports whether a pair of letters at these hours holds.
func follows(first, second int) bool {
	ahead := (second - first + hours) % hours
	return ahead >= 1 && ahead <= reach
}

// holds reports whether a card is met on a full board.
func (b *board) holds(c card) bool {
	for i := 2; i < len(c); i += 2 {
		if !follows(b.hourOf[c[i-2]-'A'], b.hourOf[c[i]-'A']) {
			return false
		}
	}
	return true
}

// score totals kept cards on a full board, and counts those that hold.
func (b *board) score(kept []card) (points, met int) {
	for _, c := range kept {
		if b.holds(c) {
			points += payoffs[c.length()]
			met++
		} else {
			points += penalty
		}
	}
	return points, met
}
