package bot

import "math/rand/v2"

const (
	keepRounds = 16
	// An imagined game plays for a random sample of the cards beyond this many.
	sampleCards = 1200
	// With more cards than this, our play hardly depends on which of the
	// opponents' letters is which, so shuffling them makes more boards for free.
	shuffleCards = 20_000
	shuffles     = 15
)

// selectCards returns the indexes of the cards whose edge, the mean score of
// keeping them, is positive. It starts from a guess at the edges, and leaves
// start leaning towards its choice.
//
// A card's edge depends on how we play, and how we play on which cards we
// keep. So each round imagines games for the cards that look good so far, and
// sees how often every card holds in them.
func (s *simulator) selectCards(start *position, dealt []card, edges []float32, rng *rand.Rand, work int) []int {
	for i := range edges {
		edges[i] += s.style.optimism
	}
	for round := range keepRounds {
		boldness := s.style.boldness * float32(keepRounds+2*round) / keepRounds // trebles by the end
		cards := shortlist(dealt, edges, boldness)
		for range 2 { // let the leans catch up with the cards
			s.survey(start, cards)
		}

		t := tally{cards: dealt, holds: make([]int, len(dealt))}
		for stop := s.spent + work/keepRounds; s.spent < stop; {
			end := *start
			s.playOut(&end, sample(cards, sampleCards, rng), rng.Uint64())
			t.add(&end)
			if len(dealt) > shuffleCards {
				t.addShuffled(end, shuffles, rng)
			}
		}

		weight := 4 / float32(round+5) // a running mean that forgets the early rounds
		for i, chance := range t.chances() {
			edges[i] += times(weight, times(dealt[i].stake, chance)-1-edges[i])
		}
	}

	keep := []int{}
	for i, edge := range edges {
		if edge > 0 {
			keep = append(keep, i)
		}
	}
	return keep
}

// shortlist returns the cards to play for, with less at stake on doubtful ones.
//
// At its full stake, a card would look good just because it takes our letters
// from other cards. At none, it would never get a chance. At half, it shows
// about what it adds to the total.
func shortlist(dealt []card, edges []float32, boldness float32) []card {
	var cards []card
	for i, c := range dealt {
		if share := 0.5 + times(boldness, edges[i]); share > 0.1 {
			c.stake *= min(share, 1)
			cards = append(cards, c)
		}
	}
	return cards
}

// sample returns up to n random cards, reordering cards to do so.
func sample(cards []card, n int, rng *rand.Rand) []card {
	if len(cards) <= n {
		return cards
	}
	for i := range n {
		j := i + rng.IntN(len(cards)-i)
		cards[i], cards[j] = cards[j], cards[i]
	}
	return cards[:n]
}
