package bot

import (
	"math/rand/v2"
	"slices"
)

const (
	planCards = 6000 // more cards than this would give much the same plan
	planSteps = 16
	planPace  = 0.6 // how far a lean moves in one step
	// Plans start with our letters within this many hours. That pushes the
	// opponents' letters to the far side, which makes them easier to foresee.
	planSpan = 5
)

// A plan is a first idea of where our letters should go, before any card is kept.
type plan struct {
	belief
	start position // an empty board, with the leans
}

// makePlan climbs from several random plans, and returns the one whose
// worthwhile cards promise most.
func makePlan(dealt []card, playing *style, rng *rand.Rand, work int) *plan {
	cards := dealt[:min(len(dealt), planCards)]
	tries := max(1, min(work/(1+len(cards)*planSteps), 1+len(cards)/10))
	planning := playing.forPlanning()
	var best *plan
	var most float32
	for range tries {
		p := &plan{belief{style: &planning}, emptyPosition()}
		first := rng.IntN(numHours)
		for l := range p.start.lean {
			lean := &p.start.lean[l]
			*lean = p.start.bySlots(0.05, 0.05)
			lean[(first+rng.IntN(planSpan))%numHours] = 1
		}
		var promise float32
		for step := range planSteps {
			promise = p.climb(cards, 1+float32(step)/(planSteps-1))
		}
		if best == nil || promise > most {
			best, most = p, promise
		}
	}
	return best
}

// climb moves each lean towards the hours that would make most of the cards,
// counting only those that would then be worth keeping. It returns what the
// cards promised before that.
func (p *plan) climb(cards []card, firmness float32) (promise float32) {
	p.expect(&p.start, cards)
	var gains [handSize]dial
	var theirs dial // what the opponents' letters are worth at each hour
	var a assessment
	for i := range cards {
		p.assess(&cards[i], &a)
		promise += max(a.worth-1, 0)
		for i, l := range cards[i].chain() {
			scale := a.worth * a.scale[i]
			if l.ours() {
				for h, fit := range &a.fit[i] {
					gains[l][h] += max(times(fit, scale)-1, 0)
				}
			} else if a.worth > 1 {
				theirs.add(&a.fit[i], scale)
			}
		}
	}

	for l := range gains {
		gain, lean := &gains[l], &p.start.lean[l]
		gain.add(&theirs, -1.0/(numLetters-handSize)) // our letter takes a slot from them
		top, bottom := slices.Max(gain[:]), slices.Min(gain[:])
		for h := range lean {
			wanted := liking(firmness*(top-gain[h])/(top-bottom+hopeless)) + 0.003
			lean[h] += times(planPace, wanted-lean[h])
		}
	}
	return promise
}

// edges estimates the mean score of keeping each card, under the plan.
func (p *plan) edges(cards []card) []float32 {
	p.expect(&p.start, cards)
	edges := make([]float32, len(cards))
	var a assessment
	for i := range cards {
		p.assess(&cards[i], &a)
		edges[i] = a.worth - 1
	}
	return edges
}

// turnPlan rotates p's leans to suit the moves made before our first. The
// rules are the same all round the clock, so a plan can face any way.
func (y *policy) turnPlan(p *position, cards []card) {
	turned := *p
	most := float32(-1)
	for range numHours {
		trial := turned
		y.survey(&trial, cards)
		if y.total > most {
			*p, most = trial, y.total
		}
		for l := range turned.lean {
			turned.lean[l].rotate()
		}
	}
}
