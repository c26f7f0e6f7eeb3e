package fourcards

// A Note is the proof, kept in the journal, that a gnome's moves don't win.
type Note struct {
	// Start has U or D for each corner, from corner 0.
	Start string `json:"start"`
	// Turns has the goblin's answer to each flip: the card at corner i moves to
	// corner (i + turn) mod cards.
	Turns []int `json:"turns"`
}

// goblin finds a start and turns that hold out as long as any can: past every
// flip, or, if the gnome won, up to the last.
func (r *round) goblin() (start layout, turns []int) {
	survived := len(r.flips)
	if r.finished() {
		survived--
	}
	var now layout
	for now = range r.possible[survived].all() {
		break
	}
	turns = make([]int, survived)
	for move := survived - 1; move >= 0; move-- {
		// Some turn fits, or now would not have been possible.
		for steps := range r.cards {
			if before := r.turn(now, r.cards-steps) ^ r.flips[move]; r.possible[move].has(before) {
				now, turns[move] = before, steps
				break
			}
		}
	}
	return now, turns
}
