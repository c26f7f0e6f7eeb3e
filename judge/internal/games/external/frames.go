package external

import (
	"encoding/json"
	"fmt"
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

const frameExample = `"seat 0 takes 3" or {"text":"seat 0 takes 3","svg":"<svg …>","seats":"all"}`

func (r *round) parseFrames(items []json.RawMessage) (game.Frames, *Error) {
	frames := make(game.Frames, len(items))
	for i, item := range items {
		if json.Unmarshal(item, &frames[i].Text) == nil {
			continue
		}
		var (
			o     object
			seats audience
		)
		if json.Unmarshal(item, &o) != nil {
			return nil, mistake("write it like "+frameExample, "wrote the frame %s, which is neither a string nor an object", text.Clip(string(item), 40))
		}
		if wrong := o.read("a frame", frameExample,
			field{"text", &frames[i].Text, "a string", false},
			field{"svg", &frames[i].SVG, "a string", true},
			field{"seats", &seats, `"all" or a list of seats`, true},
		); wrong != nil {
			return nil, wrong
		}
		for _, seat := range seats.listed {
			if wrong := r.checkSeat(seat); wrong != nil {
				return nil, wrong
			}
		}
		for seat := range r.seats {
			if seats.all || slices.Contains(seats.listed, whole(seat)) {
				frames[i].Seats = append(frames[i].Seats, seat)
			}
		}
	}
	return frames, nil
}

// An audience is the seats that may see a frame.
type audience struct {
	all    bool
	listed []whole
}

func (a *audience) UnmarshalJSON(literal []byte) error {
	if a.all = string(literal) == `"all"`; a.all {
		return nil
	}
	return json.Unmarshal(literal, &a.listed)
}

// capFrames keeps the start of a long story and its last frame. Too many
// frames are no error, since it may be a bot that made the game long.
func capFrames(frames game.Frames) game.Frames {
	if len(frames) == 0 {
		return nil
	}
	const overhead, perSeat = len(`"",`), len(`10,`)
	last, before := frames[len(frames)-1], frames[:len(frames)-1]
	last.Text = text.Clip(last.Text, maxFrameBytes/2)
	room := maxFrameBytes - len(last.Text)
	for i, frame := range before {
		if room -= len(frame.Text) + overhead + perSeat*len(frame.Seats); room < 0 {
			gap := fmt.Sprintf("(%s left out: a game keeps %s of them)", text.Count(len(before)-i, "frame"), text.Bytes(maxFrameBytes))
			before = append(before[:i:i], game.Frame{Text: gap, Seats: last.Seats})
			break
		}
	}
	return thinPictures(append(before, last))
}

// thinPictures drops every second picture until the rest fit. The last goes last.
func thinPictures(frames game.Frames) game.Frames {
	for {
		var drawn []*game.Frame
		size := 0
		for i := range slices.Backward(frames) {
			if frames[i].SVG != "" {
				drawn, size = append(drawn, &frames[i]), size+len(frames[i].SVG)
			}
		}
		if size <= maxPictureBytes {
			return frames
		}
		for i := min(1, len(drawn)-1); i < len(drawn); i += 2 {
			drawn[i].SVG = ""
		}
	}
}
