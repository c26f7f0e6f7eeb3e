package bot

import "math"

// A policy rates every move without looking ahead. It is quick enough to play
// thousands of imagined games.
type policy struct {
	belief
	// worth is what the cards with a letter would be worth, with it at each hour.
	worth [numLetters]dial
	// patience is what we stand to gain by holding each letter back.
	patience [handSize]float32
	// total is what all the cards are worth.
	total float32
	// rating is set by rate, for the legal moves.
	rating [handSize]dial
	// spent is the work done so far.
	spent int

	card assessment
}

// surveyOverhead is the work that a survey of no cards takes.
const surveyOverhead = 12

// survey adds up what the cards want of each letter, and bends p's leans that way.
func (y *policy) survey(p *position, cards []card) {
	y.spent += len(cards) + surveyOverhead
	y.expect(p, cards)
	y.worth, y.patience, y.total = [numLetters]dial{}, [handSize]float32{}, 0
	a := &y.card
	for i := range cards {
		if y.assess(&cards[i], a); a.worth == 0 {
			continue
		}
		y.total += a.worth
		for i, l := range cards[i].chain() {
			if y.status[l] == onBoard {
				continue
			}
			y.worth[l].add(&a.fit[i], a.worth*a.scale[i])
			if l.ours() {
				y.patience[l] += times(a.worth, a.patience[i])
			}
		}
	}

	firmness := y.style.firmness.at(p)
	for l := range handSize {
		if y.status[l] != inHand {
			continue
		}
		best := float32(hopeless)
		for h, worth := range &y.worth[l] {
			if worth > best && p.free[h] > 0 {
				best = worth
			}
		}
		perPoint := firmness / best
		for h, worth := range &y.worth[l] {
			if p.free[h] > 0 {
				p.lean[l][h] = liking(times(best-worth, perPoint)) + y.style.leastLean
			}
		}
	}
}

// liking falls from 1 towards 0 as an hour falls short of the best one.
func liking(shortfall float32) float32 {
	x := 1 / (1 + shortfall)
	x *= x
	return times(x, x)
}

// rate rates every move in the position last surveyed, and returns the best.
// A move earns what the letter is worth at that hour, less what the letter
// would be worth if it waited, less what the slot is worth to other letters.
func (y *policy) rate(p *position) (best move) {
	slots := p.bySlots(1, 2)
	slots.normalize()
	price := y.blockingPrice(p)

	var anywhere [handSize]float32 // a letter's worth in a random slot
	var claim [handSize]dial       // what it would lose with a slot at each hour
	scarcity := p.bySlots(y.style.lastSlotPrice.at(p), y.style.spareSlotPrice.at(p))
	for l := range handSize {
		if y.status[l] != inHand {
			continue
		}
		anywhere[l] = y.worth[l].dot(&slots)
		for h := range numHours {
			claim[l][h] = times(y.where[l][h]*scarcity[h], y.worth[l][h]-anywhere[l])
			price[h] += claim[l][h]
		}
	}

	top := float32(-math.MaxFloat32)
	luck, aim, urgency := y.style.waitLuck.at(p), y.style.waitAim.at(p), y.style.urgency.at(p)
	for l := range handSize {
		if y.status[l] != inHand {
			continue
		}
		waiting := times(luck, anywhere[l]) + times(aim, y.worth[l].dot(&y.where[l])) + y.patience[l]
		for h, n := range &p.free {
			if n == 0 {
				continue
			}
			rating := y.worth[l][h] - waiting - price[h] + times(urgency, claim[l][h])
			y.rating[l][h] = rating
			if rating > top {
				top, best = rating, move{letter(l), int8(h)}
			}
		}
	}
	return best
}

// blockingPrice is what we lose by taking a slot from the opponents' letters.
// It is negative at the hours where we don't want them.
func (y *policy) blockingPrice(p *position) (price dial) {
	var where *dial // the same for all of them
	for l := handSize; l < numLetters; l++ {
		if y.status[l] == hidden {
			price.add(&y.worth[l], 1)
			where = &y.where[l]
		}
	}
	if where == nil {
		return price
	}
	expected := price.dot(where)
	perSlot := y.style.blocking.at(p) / float32(numLetters-p.placed-1)
	for h := range price {
		price[h] = times(price[h]-expected, perSlot)
	}
	return price
}
