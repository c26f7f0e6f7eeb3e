package lineup

// mostDense is the number of bots up to which a square is a plain table, which is
// faster. Beyond it most pairs never meet, and only those that do take room.
const mostDense = 128

// A square holds a count for each ordered pair of bots.
type square struct {
	bots   int
	dense  []int
	sparse map[int]int
}

func newSquare(bots int) *square {
	if bots > mostDense {
		return &square{bots: bots, sparse: map[int]int{}}
	}
	return &square{bots: bots, dense: make([]int, bots*bots)}
}

func (s *square) of(a, b int) int {
	if s.dense != nil {
		return s.dense[a*s.bots+b]
	}
	return s.sparse[a*s.bots+b]
}

func (s *square) add(a, b, amount int) {
	at := a*s.bots + b
	if s.dense != nil {
		s.dense[at] += amount
	} else if s.sparse[at] += amount; s.sparse[at] == 0 {
		delete(s.sparse, at)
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
