package clock

import "fmt"

// Frames implements game.Story.
func (r *round) Frames(int) []string {
	var frames []string
	for _, m := range r.moves {
		frames = append(frames, fmt.Sprintf("seat %d places %c at %d", m.seat, m.letter, m.hour))
	}
	return frames
}

// View implements game.Story.
func (r *round) View(int) any { return nil }
