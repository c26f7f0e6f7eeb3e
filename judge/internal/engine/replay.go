package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
)

// A Transcript is a recorded game in full.
type Transcript struct {
	Exchanges []Exchange
	Story     game.Story
}

// An Exchange is a line that a seat was sent, and its reply.
type Exchange struct {
	Seat int
	Sent []byte // exactly, without the newline
	// Reply has only the keys that matter. It is nil for end, and where the
	// seat gave no JSON object or failed to start.
	Reply json.RawMessage

	kind exchangeKind
	keys []string
}

type exchangeKind int

const (
	starting exchangeKind = iota
	requesting
	ending
)

var ready = json.RawMessage(`{"ready":true}`)

// Replay rebuilds every line of a game from its record, running no program.
func Replay(s *setup.Setup, g schedule.Game, rec *record.Game) (*Transcript, error) {
	r := &replayer{setup: s, record: rec, asked: make([]int, len(rec.Seats))}
	play := rec.Play
	if len(play.Replies) != len(play.Seats) || len(rec.Seats) != s.Game.Seats || s.Referee != nil && len(play.Requests) != len(play.Seats) ||
		slices.ContainsFunc(play.Seats, func(seat int) bool { return seat < 0 || seat >= len(rec.Seats) }) ||
		slices.ContainsFunc(play.Requests, func(request json.RawMessage) bool { return !bytes.HasPrefix(request, []byte("{")) }) {
		return nil, r.mismatch()
	}
	scores := make([]float64, len(rec.Seats))
	for seat, result := range rec.Seats {
		scores[seat] = result.Score
		exchange := Exchange{Seat: seat, Sent: startLine(s.Game, g.Deal, seat), kind: starting}
		if result.Fault == nil || result.Fault.Request > 0 {
			exchange.Reply = ready
		}
		r.add(exchange)
	}

	if s.Referee != nil {
		r.Story = game.Frames(play.Frames)
		for i, request := range play.Requests {
			r.next(game.Request{Seat: play.Seats[i], Message: request})
		}
	} else if err := r.referee(g.Deal, scores); err != nil {
		return nil, err
	}

	for seat, result := range rec.Seats {
		if result.Fault == nil {
			r.add(Exchange{Seat: seat, Sent: endLine(scores), kind: ending})
		}
	}
	return &r.Transcript, nil
}

// A replayer is a game.Table that answers from a record.
type replayer struct {
	Transcript
	setup  *setup.Setup
	record *record.Game
	entry  int   // the next in the record's play
	asked  []int // by seat
}

func (r *replayer) referee(deal game.Deal, scores []float64) error {
	rules := games.Lookup(r.setup.Game.Name)
	if rules == nil {
		return fmt.Errorf("this judge doesn't know the game %q: use a newer one", r.setup.Game.Name)
	}
	outcome, err := rules.Play(deal, r)
	if err != nil {
		return err
	}
	if r.entry != len(r.record.Play.Seats) || !slices.Equal(outcome.Scores, scores) {
		return r.mismatch()
	}
	r.Story = outcome.Story
	return nil
}

func (r *replayer) Ask(requests ...game.Request) ([]game.Reply, error) {
	replies := make([]game.Reply, len(requests))
	for i, request := range requests {
		if fault := r.record.Seats[request.Seat].Fault; fault != nil && r.asked[request.Seat] >= fault.Request {
			continue
		}
		if seats := r.record.Play.Seats; r.entry >= len(seats) || seats[r.entry] != request.Seat {
			return nil, r.mismatch()
		}
		if reply := r.next(request); reply != nil && json.Unmarshal(reply, &replies[i]) != nil {
			return nil, r.mismatch()
		}
	}
	return replies, nil
}

// Retire has nothing to do: the record says when each seat was retired.
func (*replayer) Retire(int, *game.Fault) {}

// next adds a request to the transcript, and returns its recorded reply.
func (r *replayer) next(request game.Request) json.RawMessage {
	play, limits := r.record.Play, r.setup.Limits
	bankMS, drawn := play.Banks[r.entry]
	if !drawn {
		bankMS = limits.Bank.Milliseconds()
	}
	reply := play.Replies[r.entry]
	if string(reply) == "null" {
		reply = nil
	}
	r.entry++
	r.asked[request.Seat]++
	r.add(Exchange{
		Seat: request.Seat, Sent: appendRequest(nil, request.Message, limits.Move.Milliseconds(), bankMS), Reply: reply,
		kind: requesting, keys: request.Keys,
	})
	return reply
}

func (r *replayer) add(exchange Exchange) {
	exchange.Sent = bytes.TrimSuffix(exchange.Sent, []byte("\n"))
	r.Exchanges = append(r.Exchanges, exchange)
}

func (r *replayer) mismatch() error {
	return fmt.Errorf("the journal's record of game %s doesn't fit its rules: delete that line, and the next run plays it again", r.record.ID)
}
