package bot

import "math"

// A status is what a place in a card's chain holds.
type status uint8

const (
	absent  status = iota // nothing: it is past the chain's end
	onBoard               // a placed letter
	inHand                // a letter that we will place
	hidden                // a letter that an opponent will place
	numStatuses
)

// A belief says where each letter is likely to end up, and from that, what a
// card is worth. It takes the letters to be independent of each other.
type belief struct {
	style  *style
	status [numLetters]status
	// where is an unplaced letter's chance of each hour.
	where [numLetters]dial
	// next and prev are the chance that a link from or to a letter holds, for
	// each hour of the link's other letter.
	next, prev [numLetters]dial
	// freedom is how far one card can sway the placing of one of our letters.
	freedom [handSize]float32
}

// expect sets the belief for a position in which we play for cards.
func (b *belief) expect(p *position, cards []card) {
	var uses [numLetters]int32
	for i := range cards {
		for _, l := range cards[i].chain() {
			uses[l]++
		}
	}

	// Our letters follow their leans, and the opponents' get the slots left over.
	open, leftOver := p.bySlots(b.style.lastSlot, 1), p.bySlots(1, 2)
	freedom := b.style.freedom.at(p)
	for l := range handSize {
		if p.hour[l] != unplaced {
			continue
		}
		b.status[l] = inHand
		where := &b.where[l]
		where.setProduct(&p.lean[l], &open)
		where.normalize()
		leftOver.add(where, -b.style.crowding)
		b.next[l].setSpread(where, &anyHour, forward)
		b.prev[l].setSpread(where, &anyHour, backward)
		rivals := float32(max(uses[l]-1, 0))
		b.freedom[l] = freedom / float32(math.Sqrt(float64(1+times(b.style.rivalry, rivals))))
	}
	for h, least := range p.bySlots(0.2, 0.4) { // no open hour is safe from them
		leftOver[h] = max(leftOver[h], least)
	}
	leftOver.normalize()
	var next, prev dial
	next.setSpread(&leftOver, &anyHour, forward)
	prev.setSpread(&leftOver, &anyHour, backward)

	for l, hour := range &p.hour {
		if hour != unplaced {
			b.status[l] = onBoard
			b.next[l].setArc(hour, forward)
			b.prev[l].setArc(hour, backward)
		} else if !letter(l).ours() {
			b.status[l] = hidden
			b.where[l], b.next[l], b.prev[l] = leftOver, next, prev
		}
	}
}

// An assessment is what one card is worth. Its arrays follow the card's chain,
// and mean something only for unplaced letters.
type assessment struct {
	// worth is the card's stake times its chance of holding.
	worth float32
	// With letter i at hour h, the card would be worth worth × scale[i] × fit[i][h].
	fit   [longest]dial
	scale [longest]float32
	// patience is the share of worth that we stand to gain by holding letter i back.
	patience [longest]float32

	ahead, behind [longest]dial // scratch space
}

// assess fills in a for a card that has not failed.
//
// Placed letters cut the chain into independent runs of unplaced ones. A pass
// forward finds, for each letter and hour, the chance that the run's links
// before it hold. A pass backward does so for the links after it.
func (b *belief) assess(c *card, a *assessment) {
	chain := c.chain()
	var statuses [longest + 2]status // absent at both ends
	for i, l := range chain {
		statuses[i+1] = b.status[l]
	}

	var before [longest]*dial
	for i := range chain {
		switch left, self := statuses[i], statuses[i+1]; {
		case self == onBoard:
		case left == absent:
			before[i] = &anyHour
		case left == onBoard || i == 1:
			before[i] = &b.next[chain[i-1]]
		default:
			a.ahead[i].setSpread(before[i-1], &b.where[chain[i-1]], forward)
			before[i] = &a.ahead[i]
		}
	}

	a.worth = c.stake
	var after *dial
	var scale float32
	for i := len(chain) - 1; i >= 0; i-- {
		l, left, self, right := chain[i], statuses[i], statuses[i+1], statuses[i+2]
		switch {
		case self == onBoard:
			continue
		case right == absent:
			after = &anyHour
		case right == onBoard || i == len(chain)-2:
			after = &b.prev[chain[i+1]]
		default:
			a.behind[i].setSpread(after, &b.where[chain[i+1]], backward)
			after = &a.behind[i]
		}
		a.fit[i].setProduct(before[i], after)

		if right == absent || right == onBoard { // the last letter of a run
			chance := a.fit[i].dot(&b.where[l])
			if chance < hopeless {
				a.worth = 0
				return
			}
			a.worth *= chance
			scale = 1 / chance
		}
		a.scale[i] = scale

		// We will do better than the lean says, as we will know more by then.
		if self == inHand {
			boost := 1 + times(b.freedom[l], b.style.steering.between(left, right))
			a.worth *= boost
			a.scale[i] /= boost
			a.patience[i] = b.freedom[l] * b.style.patience.between(left, right)
		}
	}
}

// hopeless is a chance that is too small to divide by.
const hopeless = 1e-7
