package bot

const (
	numSeats   = 3
	numLetters = 24
	handSize   = numLetters / numSeats
	numHours   = 12 // counted from 0 inside the bot
	longest    = 5  // letters on a card
	unplaced   = -1 // in place of an hour
)

// A letter is numbered so that ours come first.
type letter uint8

func (l letter) ours() bool { return l < handSize }

type move struct {
	letter letter
	hour   int8
}

// A card is a chain of letters, with the points that ride on it.
type card struct {
	letters [longest]letter
	length  uint8
	// stake is the difference between holding and failing: the payoff plus one.
	stake float32
}

var stakeByLength = [...]float32{2: 2, 3: 4, 4: 7, 5: 13}

func (c *card) chain() []letter { return c.letters[:c.length] }

// linkBit is 1 if X<Y holds with X at hour x and Y at hour y, and otherwise 0.
func linkBit(x, y int8) uint64 {
	const oneToFive = 0b111110
	const gaps uint64 = oneToFive<<numHours | oneToFive
	return gaps >> ((y - x + numHours) & 31) & 1
}

// A position is the board, and where we mean to put the letters that we hold.
type position struct {
	hour   [numLetters]int8
	free   [numHours]int8 // slots
	placed int            // letters on the board
	inHand int            // our letters that are not
	// lean says how much each of our letters likes each hour. It is never 0.
	lean [handSize]dial
}

func emptyPosition() position {
	p := position{inHand: handSize}
	for l := range p.hour {
		p.hour[l] = unplaced
	}
	for h := range p.free {
		p.free[h] = 2
	}
	for l := range p.lean {
		p.lean[l] = anyHour
	}
	return p
}

func (p *position) play(m move) {
	p.hour[m.letter] = m.hour
	p.free[m.hour]--
	p.placed++
	if m.letter.ours() {
		p.inHand--
	}
}

// bySlots returns a dial that is 0 at full hours, and one or two at the hours
// with that many slots free.
func (p *position) bySlots(one, two float32) (d dial) {
	values := [...]float32{0, one, two}
	for h, n := range &p.free {
		d[h] = values[n]
	}
	return d
}

// undecided filters cards in place, dropping those that have failed or are
// complete. It also returns the stakes that the complete ones have won.
func (p *position) undecided(cards []card) (live []card, won float32) {
	live = cards[:0]
	for i := range cards {
		switch failed, complete := p.check(&cards[i]); {
		case failed:
		case complete:
			won += cards[i].stake
		default:
			live = append(live, cards[i])
		}
	}
	return live, won
}

func (p *position) check(c *card) (failed, complete bool) {
	complete = true
	x := p.hour[c.letters[0]]
	for _, l := range c.chain()[1:] {
		y := p.hour[l]
		if x == unplaced || y == unplaced {
			complete = false
		} else if linkBit(x, y) == 0 {
			return true, false
		}
		x = y
	}
	return false, complete
}
