package fourcards

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// maxViewMoves keeps a View of eight cards near 200 KB.
const maxViewMoves = 500

// A View is a game for the report's viewer. Tables are written with U or D for
// each corner, from corner 0.
type View struct {
	Cards int    `json:"cards"`
	Goal  string `json:"goal"`
	Won   bool   `json:"won"`
	// Steps has the start, and then each move.
	Steps []Step `json:"steps"`
	// Omitted counts the moves after those listed.
	Omitted int `json:"omitted"`
}

// A Step is a flip and the turn that follows it. The start has neither.
type Step struct {
	Flip []int `json:"flip"` // corners
	// Possible are the tables on which the gnome has not yet won, with one
	// standing for all its rotations. The gnome can work them out.
	Possible []string `json:"possible"`

	// The rest is for Everyone only, and follows one goblin: one that beats
	// the gnome or, if the gnome won, that holds out to the last move.

	Flipped string `json:"flipped,omitempty"` // its table after the flip
	Turn    int    `json:"turn"`              // the card at corner i then moves to corner i+Turn
	Table   string `json:"table,omitempty"`   // its table after the turn, or at the start
}

// View implements game.Story.
func (r *round) View(seat int) any {
	view := View{Cards: r.cards, Goal: r.goal, Won: r.finished(), Omitted: max(0, len(r.flips)-maxViewMoves)}
	for step := range r.steps(seat) {
		if view.Steps = append(view.Steps, step); len(view.Steps) > maxViewMoves {
			break
		}
	}
	return view
}

// Step is the step of the view, and the frame, that shows the nth request.
func (*round) Step(_, request int) (step, frame int) { return request, request }

// Ending says how the game ended.
func (r *round) Ending() string {
	switch {
	case r.finished():
		return fmt.Sprintf("The gnome won in %s.", text.Count(len(r.flips), "move"))
	case len(r.flips) == r.limit:
		return fmt.Sprintf("The game reached its limit of %s, and the gnome had not won.", text.Count(r.limit, "move"))
	}
	return "The bot was retired before it had won."
}

func (r *round) steps(seat int) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		table, turns := r.goblin()
		turns = append(turns, 0) // for a winning flip
		for move, possible := range r.possible {
			step := Step{Flip: []int{}, Possible: r.distinct(possible)}
			if move > 0 {
				step.Flip = r.corners(r.flips[move-1])
			}
			if seat == game.Everyone {
				if move > 0 {
					table ^= r.flips[move-1]
					step.Flipped, step.Turn = r.spell(table), turns[move-1]
					table = r.turn(table, step.Turn)
				}
				step.Table = r.spell(table)
			}
			if !yield(step) {
				return
			}
		}
	}
}

// distinct spells the least of each group of layouts that differ by a turn.
func (r rules) distinct(s layoutSet) []string {
	spelt := []string{}
	var covered layoutSet
	for l := range s.all() {
		if covered.has(l) {
			continue
		}
		spelt = append(spelt, r.spell(l))
		for steps := range r.cards {
			covered.add(r.turn(l, steps))
		}
	}
	return spelt
}

func (r rules) corners(flip layout) []int {
	corners := []int{}
	for corner := range r.cards {
		if flip>>corner&1 == 1 {
			corners = append(corners, corner)
		}
	}
	return corners
}

// Frames implements game.Story, with a frame for the start and for each move.
func (r *round) Frames(seat int) []string {
	var frames []string
	for step := range r.steps(seat) {
		frame := r.opening(step)
		if len(frames) > 0 {
			frame = moveFrame(len(frames), step)
		}
		frames = append(frames, frame+"\n  "+possibleLine(step.Possible))
	}
	return frames
}

const legend = "A table reads from corner 0: U is up, D is down."

func (r *round) aim() string {
	goal := "face up"
	if r.goal == goalSame {
		goal = "facing the same way"
	}
	return fmt.Sprintf("The gnome needs all %d cards %s.", r.cards, goal)
}

func (r *round) opening(start Step) string {
	frame := r.aim() + " " + legend
	switch {
	case start.Table == "":
		return frame
	case r.finished():
		return frame + "\n  A goblin that holds out to the last move starts with " + start.Table + "."
	}
	return frame + "\n  A goblin that beats this gnome starts with " + start.Table + "."
}

func nameCorners(corners []int) string {
	var names []string
	for _, corner := range corners {
		names = append(names, strconv.Itoa(corner))
	}
	switch len(names) {
	case 0:
		return "nothing"
	case 1:
		return "corner " + names[0]
	}
	return "corners " + text.And(names)
}

func moveFrame(move int, step Step) string {
	frame := fmt.Sprintf("Move %d: the gnome flips %s", move, nameCorners(step.Flip))
	switch {
	case step.Table == "":
		return frame + "."
	case len(step.Possible) == 0:
		return fmt.Sprintf("%s, making %s.", frame, step.Flipped)
	case step.Turn == 0:
		return fmt.Sprintf("%s, making %s; the goblin leaves it.", frame, step.Flipped)
	}
	return fmt.Sprintf("%s, making %s; the goblin turns it by %d, to %s.", frame, step.Flipped, step.Turn, step.Table)
}

func possibleLine(tables []string) string {
	const listed = 6
	switch {
	case len(tables) == 0:
		return "No table is left: the gnome has beaten every goblin."
	case len(tables) > listed:
		return fmt.Sprintf("Still possible, turned any way: %s and %d more", strings.Join(tables[:listed], " "), len(tables)-listed)
	}
	return "Still possible, turned any way: " + strings.Join(tables, " ")
}
