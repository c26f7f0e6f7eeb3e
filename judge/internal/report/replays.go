package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/report/replay"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

const (
	// frameBytes is the text that Everyone is shown of a game. Its seats share as much again.
	frameBytes = 512 << 10
	// logBytes is how much of the end of a log a team's page shows.
	logBytes = 8 << 10
)

type shownReplay struct {
	ID      string          `json:"id"`
	Cell    string          `json:"cell"`
	Deal    string          `json:"deal"`
	Reasons []replay.Reason `json:"reasons,omitempty"`
	Seats   []shownSeat     `json:"seats"`
	Angles  []angle         `json:"angles"`
}

type shownSeat struct {
	Bot   string  `json:"bot,omitempty"`
	Score float64 `json:"score"`
	Fault *fault  `json:"fault,omitempty"`
	Log   string  `json:"log,omitempty"`
}

// An angle is a game from one point of view: for its own board, or as text.
type angle struct {
	Seat   int      `json:"seat"`
	View   any      `json:"view,omitempty"`
	Frames []string `json:"frames,omitzero"`
}

// addReplay embeds a game, if it still fits.
func (p *page) addReplay(r *replay.Replay, from int, log string) error {
	shown, err := encodeReplay(r, from, log)
	if err == nil && len(shown) <= p.replayRoom {
		p.Replays, p.replayRoom = append(p.Replays, shown), p.replayRoom-len(shown)
	}
	return err
}

// encodeReplay has every angle for game.Everyone, and for a seat only its own,
// with its log.
func encodeReplay(r *replay.Replay, from int, log string) (json.RawMessage, error) {
	shown := shownReplay{ID: r.ID, Cell: text.Line(r.Setup.Game.Describe(r.Deal.Params)), Deal: text.Line(r.Deal.ID)}
	for _, reason := range r.Reasons {
		shown.Reasons = append(shown.Reasons, replay.Reason{Bot: text.Line(reason.Bot), What: reason.What})
	}
	if from == game.Everyone {
		shown.Angles = append(shown.Angles, newAngle(r, from, frameBytes))
	}
	for seat, result := range r.Seats {
		if !replay.Knows(from, seat) {
			shown.Seats = append(shown.Seats, shownSeat{Score: result.Score})
			continue
		}
		shown.Seats = append(shown.Seats, shownSeat{text.Line(result.Bot), result.Score, publicFault(result.Fault), log})
		shown.Angles = append(shown.Angles, newAngle(r, seat, frameBytes/len(r.Seats)))
	}
	return json.Marshal(shown)
}

func newAngle(r *replay.Replay, from, room int) angle {
	if view := r.Story.View(from); view != nil {
		return angle{Seat: from, View: view}
	}
	frames := r.Frames(from)
	for i, frame := range frames {
		if room -= len(frame) + len(`"",`); room < 0 {
			rest := fmt.Sprintf("%s left out, to keep the page small. “judge replay” prints them all.", text.Count(len(frames)-i, "frame"))
			return angle{Seat: from, Frames: append(frames[:i], rest)}
		}
	}
	return angle{Seat: from, Frames: frames}
}

// SeatLog is what one seat printed in a game, or nil. Seats of one name share a
// file, and an opponent may be another program than the bot of its name.
func SeatLog(run *store.Run, g schedule.Game, seat int) ([]byte, error) {
	name := g.Bots[seat].Name
	log, err := os.ReadFile(run.LogPath(name, g.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for other, bot := range g.Bots {
		if other != seat && bot.Name == name {
			_, log, _ = bytes.Cut(log, fmt.Appendf(nil, "=== seat %d ===\n", seat))
			log, _, _ = bytes.Cut(log, []byte("=== seat "))
			break
		}
	}
	return log, err
}

// logEnd is the end of a seat's log of a game, if it has one.
func logEnd(r *replay.Replay, seat int) string {
	log, _ := SeatLog(r.Run, r.Game, seat)
	if len(log) > logBytes {
		return "…" + text.Block(strings.ToValidUTF8(string(log[len(log)-logBytes:]), ""))
	}
	return text.Block(string(log))
}
