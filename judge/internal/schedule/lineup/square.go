package lineup

// mostDense is the number of bots up to which a square is a plain table, which is
// faster. Beyond it most pairs never meet, and only those that do take room.
const mostDense = 512

// A square holds a count for each ordered pair of bots.
type square struct {
	bots   int
	dense  []int
	sparse map[int]int
	// used has a bit for each count in sparse, since most look-ups would find none.
	used []uint64
}

func newSquare(bots int) *square {
	if bots > mostDense {
		return &square{bots: bots, sparse: map[int]int{}, used: make([]uint64, bots*bots/64+1)}
	}
	return &square{bots: bots, dense: make([]int, bots*bots)}
}

func (s *square) of(a, b int) int {
	switch at := a*s.bots + b; {
	case s.dense != nil:
		return s.dense[at]
	case s.used[at>>6]&(1<<(at&63)) != 0:
		return s.sparse[at]
	}
	return 0
}

func (s *square) add(a, b, amount int) {
	at := a*s.bots + b
	if s.dense != nil {
		s.dense[at] += amount
	} else if count := s.of(a, b) + amount; count == 0 {
		delete(s.sparse, at)
		s.used[at>>6] &^= 1 << (at & 63)
	} else {
		s.sparse[at] = count
		s.used[at>>6] |= 1 << (at & 63)
	}
}

func (s *square) addPairs(members []int, amount int) {
	for i, a := range members {
		for _, b := range members[:i] {
			s.add(a, b, amount)
			s.add(b, a, amount)
		}
	}
}
