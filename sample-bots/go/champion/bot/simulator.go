package bot

import "math/rand/v2"

const (
	// luckShare is how much of the luck that the policy sees is real.
	luckShare = 0.8
	// playOutOverhead is the work that an imagined game takes besides its surveys.
	playOutOverhead = 4
)

// A simulator imagines games in which we follow the policy and the opponents
// move at random.
type simulator struct {
	policy
	seat int
	live []card // scratch space
}

// playOut finishes the game in p. Its result is, on average, the stakes won.
//
// The policy can tell how lucky for us each random move was. That luck averages
// zero, so taking it off changes no mean, and leaves far less noise.
func (s *simulator) playOut(p *position, cards []card, seed uint64) float32 {
	s.spent += playOutOverhead + len(cards)/8
	s.live = append(s.live[:0], cards...)
	live, them := s.live, newOpponents(p, seed)
	var won, luck float32
	surveyed := false
	for p.placed < numLetters {
		if p.placed%numSeats == s.seat {
			var stakes float32
			live, stakes = p.undecided(live)
			won += stakes
			s.survey(p, live)
			surveyed = true
			p.play(s.rate(p))
			continue
		}
		m := them.move(p)
		if surveyed {
			open, worth := p.bySlots(1, 1), &s.worth[m.letter]
			luck += worth[m.hour] - worth.dot(&open)/open.sum()
		}
		p.play(m)
	}
	_, stakes := p.undecided(live)
	return won + stakes - times(luckShare, luck)
}

// opponents stands for both other seats. We can't tell their hands apart, so
// any of their letters is as likely as another to come next.
type opponents struct {
	letters [numLetters - handSize]letter
	left    int
	rng     rand.PCG
}

func newOpponents(p *position, seed uint64) (o opponents) {
	o.rng.Seed(seed, ^seed)
	for l := letter(handSize); l < numLetters; l++ {
		if p.hour[l] == unplaced {
			o.letters[o.left] = l
			o.left++
		}
	}
	return o
}

// move picks a random letter and open hour. It draws one number however full
// the board is, so games with one seed stay alike after we move differently.
func (o *opponents) move(p *position) move {
	bits := o.rng.Uint64()
	i := int(uint32(bits) % uint32(o.left))
	l := o.letters[i]
	o.left--
	o.letters[i] = o.letters[o.left]
	for {
		if hour := int8(bits >> 32 % numHours); p.free[hour] > 0 {
			return move{l, hour}
		}
		bits = bits*6364136223846793005 + 1442695040888963407 // Knuth's linear congruential step
	}
}
