package external

import (
	"fmt"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

const resultExample = `{"type":"result","scores":[1,0],"details":{"turns":[6,5]},"frames":["seat 0 takes 3"]}`

func parseResult(o object, spec game.Spec) (game.Outcome, *Error) {
	var (
		scores  []number
		details object
		frames  []string
	)
	if wrong := o.read("a result", resultExample,
		field{"scores", &scores, "a list of numbers within ±1e15", false},
		field{"details", &details, "an object", true},
		field{"frames", &frames, "a list of strings", true},
	); wrong != nil {
		return game.Outcome{}, wrong
	}
	if len(scores) != spec.Seats {
		return game.Outcome{}, mistake("give a score for every seat, retired ones too", "gave %s for %s", text.Count(len(scores), "score"), text.Count(spec.Seats, "seat"))
	}
	outcome := game.Outcome{Story: game.TextFrames(capFrames(frames)...)}
	for _, score := range scores {
		outcome.Scores = append(outcome.Scores, float64(score))
	}
	var wrong *Error
	outcome.Details, wrong = parseDetails(details, spec)
	return outcome, wrong
}

// parseDetails turns a list for each column into a list for each seat.
func parseDetails(o object, spec game.Spec) ([][]game.Value, *Error) {
	columns := make([][]scalar, len(spec.Details))
	var fields []field
	for i, name := range spec.Details {
		fields = append(fields, field{name, &columns[i], "a list with, for each seat, " + wantedScalar, false})
	}
	if wrong := o.read("a result's details", `"details":{"turns":[6,5]}, with exactly the names that it declared`, fields...); wrong != nil {
		return nil, wrong
	}
	bySeat := make([][]game.Value, spec.Seats)
	for seat := range bySeat {
		bySeat[seat] = make([]game.Value, len(columns))
	}
	for i, column := range columns {
		if len(column) != spec.Seats {
			return nil, mistake("give a value for every seat, retired ones too",
				"gave %s of %q for %s", text.Count(len(column), "value"), spec.Details[i], text.Count(spec.Seats, "seat"))
		}
		for seat, detail := range column {
			if detail.value.Kind() == game.Textual {
				detail.value = game.Text(text.Clip(detail.value.String(), maxTextBytes))
			}
			bySeat[seat][i] = detail.value
		}
	}
	return bySeat, nil
}

// capFrames keeps the start of a long story and its last frame. Too many
// frames are no error, since it may be a bot that made the game long.
func capFrames(frames []string) []string {
	if len(frames) == 0 {
		return nil
	}
	const overhead = len(`"",`)
	last := text.Clip(frames[len(frames)-1], maxFrameBytes/2)
	room := maxFrameBytes - len(last)
	before := frames[:len(frames)-1]
	for i, frame := range before {
		if room -= len(frame) + overhead; room < 0 {
			gap := fmt.Sprintf("(%s left out: a game keeps %s of them)", text.Count(len(before)-i, "frame"), text.Bytes(maxFrameBytes))
			return append(before[:i:i], gap, last)
		}
	}
	return append(before, last)
}
