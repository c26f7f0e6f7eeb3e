package search

import (
	"math"
	"slices"
)

// An Effect is what one parameter does to the score, with the others as chosen.
type Effect struct {
	// Curve leaves out the values at which the bot is likely to crash, if Crashes.
	Curve   []Point
	Crashes bool
	// Size is the height of the curve, and Matters says that it is beyond luck.
	Size    float64
	Matters bool
	// Unread is set if changing the parameter alone never changed a move.
	Unread bool
}

// A Point is the model's score for one value, less that of the chosen one.
type Point struct {
	Value           int
	Gain, Low, High float64
}

func (s *search) effect(parameter int, choice Setting) Effect {
	const mostPoints = 41
	count := len(s.space[parameter].Values)
	values, points := []int{choice[parameter]}, min(count, mostPoints)
	for i := range points {
		values = append(values, i*(count-1)/max(points-1, 1))
	}
	slices.Sort(values)
	settings := []Setting{choice}
	values = slices.Compact(values)
	for _, value := range values {
		if setting := choice.with(parameter, value); value == choice[parameter] || s.allowed(setting) {
			settings = append(settings, setting)
		}
	}
	e, covariance := Effect{Unread: s.unread(parameter), Crashes: len(settings) <= len(values)}, s.scores.covariance(settings)
	var lowest, highest float64
	for i := 1; i < len(settings); i++ {
		gain, deviation := s.scores.mean(settings[i])-s.scores.mean(choice), s.scores.unit*math.Sqrt(doubt(covariance, i))
		if e.Unread {
			gain, deviation = 0, 0
		}
		e.Curve = append(e.Curve, Point{settings[i][parameter], gain, gain - 2*deviation, gain + 2*deviation})
		e.Matters = e.Matters || math.Abs(gain) > 3*deviation // not 2, since any point may do it
		lowest, highest = min(lowest, gain), max(highest, gain)
	}
	e.Size = highest - lowest
	return e
}

func (s *search) unread(parameter int) bool { return s.compared[parameter] && !s.read[parameter] }

// withTwins replaces the end of a batch by settings that differ from another in
// one parameter alone, for those that have not yet been seen to change a move.
func (s *search) withTwins(batch []Setting, number int) []Setting {
	var twins []Setting
	for turn := range s.space {
		i := (turn + number*(len(batch)/2)) % len(s.space) // small batches take turns
		if s.read[i] || len(twins) >= len(batch)/2 {
			continue
		}
		original, last := batch[s.random.IntN((len(batch)+1)/2)], len(s.space[i].Values)-1
		value := s.random.IntN(last + 1)
		if s.space[i].Ordered {
			value = number % 2 * last
		}
		if value == original[i] {
			value = (value + 1) % (last + 1)
			if original[i] == 0 {
				value = last
			}
		}
		twins = append(twins, original.with(i, value))
	}
	return distinct(append(batch[:len(batch)-len(twins)], twins...))
}

// compareMoves notes what two settings show of a parameter, if they differ in it alone.
func (s *search) compareMoves(a, b Setting, ofA, ofB []Outcome) {
	for i := range a {
		if a[i] == b[i] || !slices.Equal(a.with(i, b[i]), b) {
			continue
		}
		for deal := range min(len(ofA), len(ofB)) {
			s.compared[i] = s.compared[i] || ofA[deal].Faults == 0
			s.read[i] = s.read[i] || ofA[deal].Moves != ofB[deal].Moves
		}
	}
}
