package bot

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
)

const (
	maxOptions     = 16
	hoursPerLetter = 4 // so that one letter can't crowd out the others

	// The policy's rating counts as this many imagined games.
	ratingGames = 40
	// Fewer games than this for each option would tell us little.
	leastGames = 25
	// Beyond this many games a round for each letter in hand, more tell us little.
	mostGames = 200
)

// An option is a move, with the sum of its results.
type option struct {
	move
	score float32
}

// search tries the policy's favourite moves in imagined games, and returns the
// best. Each round drops the worse half, so close calls get the most games.
func (s *simulator) search(p *position, cards []card, rng *rand.Rand, work int) move {
	s.survey(p, cards)
	favourite := s.rate(p)
	if len(cards) == 0 {
		return favourite
	}
	workPerGame := (len(cards) + surveyOverhead) * p.inHand / 2
	options := s.options(p, max(1, min(maxOptions, work/(leastGames*workPerGame))))

	rounds := bits.Len(uint(len(options) - 1))
	for range rounds {
		stop := s.spent + work/rounds
		for games := 0; s.spent < stop && games < mostGames*p.inHand; games++ {
			seed := rng.Uint64() // the same opponents for every option
			for i := range options {
				imagined := *p
				imagined.play(options[i].move)
				options[i].score += s.playOut(&imagined, cards, seed)
			}
		}
		options = best(options, (len(options)+1)/2)
	}
	return options[0].move
}

// options returns the n moves that the policy has just rated highest.
func (s *simulator) options(p *position, n int) []option {
	var all []option
	for l := range letter(handSize) {
		if p.hour[l] != unplaced {
			continue
		}
		var hours []option
		for h, free := range p.free {
			if free > 0 {
				hours = append(hours, option{move{l, int8(h)}, ratingGames * s.rating[l][h]})
			}
		}
		all = append(all, best(hours, hoursPerLetter)...)
	}
	return best(all, n)
}

func best(options []option, n int) []option {
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.score, a.score) })
	return options[:min(n, len(options))]
}
