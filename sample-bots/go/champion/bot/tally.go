package bot

import (
	"math/bits"
	"math/rand/v2"
)

const boardsPerBatch = 64

// A tally counts the finished boards on which each card holds. It keeps one
// bit a board for every link, so that one AND checks a link on 64 boards.
type tally struct {
	cards  []card
	holds  []int
	boards int
	batch  [numLetters][numLetters]uint64
}

func (t *tally) add(end *position) {
	bit := uint(t.boards) % boardsPerBatch
	for x, from := range &end.hour {
		for y, to := range &end.hour {
			t.batch[x][y] |= linkBit(from, to) << bit
		}
	}
	if t.boards++; t.boards%boardsPerBatch == 0 {
		t.countBatch()
	}
}

// addShuffled adds n copies of a board, with the opponents' letters shuffled.
func (t *tally) addShuffled(end position, n int, rng *rand.Rand) {
	theirs := end.hour[handSize:]
	for range n {
		rng.Shuffle(len(theirs), func(i, j int) { theirs[i], theirs[j] = theirs[j], theirs[i] })
		t.add(&end)
	}
}

func (t *tally) countBatch() {
	for i := range t.cards {
		chain := t.cards[i].chain()
		holds := ^uint64(0)
		for j := 1; j < len(chain); j++ {
			holds &= t.batch[chain[j-1]][chain[j]]
		}
		t.holds[i] += bits.OnesCount64(holds)
	}
	t.batch = [numLetters][numLetters]uint64{}
}

// chances returns the share of the boards on which each card held.
func (t *tally) chances() []float32 {
	t.countBatch()
	chances := make([]float32, len(t.cards))
	for i, n := range t.holds {
		chances[i] = float32(n) / float32(t.boards)
	}
	return chances
}
