package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/setup"
)

// A Match is all that it takes to play one game.
type Match struct {
	// ID and Key go into the record as they are.
	ID  string
	Key record.Key

	Rules game.Rules
	Deal  game.Deal
	Seats []Seat
	// Reuse lets a process that says it is reusable play other matches.
	Reuse bool
}

// A Seat is who plays in one place, and under what limits.
type Seat struct {
	// Bot must not change once it has played. A person's has only a name.
	Bot    *setup.Bot
	Person Person
	Team   int // as in record.Seat
	Limits setup.Limits
}

// A Result is a finished game.
type Result struct {
	Record *record.Record
	Logs   [][]byte // by seat; nil where a bot printed nothing
}

// An Event is one step of a game in progress. Its bytes are the watcher's to keep.
type Event struct {
	Kind EventKind
	Seat int
	// Line is what was Sent, or what the seat Replied as the record keeps it.
	Line  []byte
	Took  time.Duration // for a reply
	Fault *game.Fault   // why the seat was Retired
}

// An EventKind says what happened. A reply that the rules refuse is followed
// by Retired. A person's reply is told only once the rules have accepted it.
type EventKind int

const (
	Sent EventKind = iota + 1 // start, a request or end
	Replied
	Retired
)

func (e *Engine) newTable(ctx context.Context, m Match, watch func(Event)) *table {
	t := &table{ctx: ctx, engine: e, match: m, watch: watch, seats: make([]seat, len(m.Seats))}
	_, t.outside = m.Rules.(game.Outside)
	const usualRequests = 32
	t.play.Seats, t.play.Replies = make([]int, 0, usualRequests), make([]json.RawMessage, 0, usualRequests)
	t.group.Conns = make([]*proc.Conn, len(m.Seats))
	for i, s := range m.Seats {
		t.seats[i] = newSeat(s)
	}
	return t
}

func newSeat(s Seat) seat {
	limits := s.Limits
	return seat{
		Seat: s, patience: limits.Startup, bank: limits.Bank, bankBefore: limits.Bank, reply: game.Reply{},
		moveLimit: "its move limit (" + limits.Move.String() + ") and its bank (" + limits.Bank.String() + ")",
	}
}

// run plays the table's match from start to end.
func (t *table) run() (*Result, error) {
	defer t.close()
	if err := t.start(); err != nil {
		return nil, err
	}
	outcome, err := t.referee()
	if err != nil {
		return nil, err
	}
	if err := t.finish(record.EndLine(outcome.Scores)); err != nil {
		return nil, err
	}

	m := t.match
	rec := &record.Record{ID: m.ID, Key: m.Key.String(), Cell: m.Deal.Params, Deal: m.Deal.ID, Play: t.play}
	rec.Play.Note = outcome.Note
	if t.outside && outcome.Story != nil {
		rec.Play.Frames = outcome.Story.Frames(game.Everyone)
	}
	result := &Result{Record: rec}
	for i, s := range t.seats {
		rec.Seats = append(rec.Seats, record.Seat{
			Bot: s.Bot.Name, Version: s.Bot.Version(), Team: s.Team,
			Score: outcome.Scores[i], Fault: s.fault, Details: outcome.Details[i], Timing: s.timing,
		})
		result.Logs = append(result.Logs, s.log)
	}
	record.Rank(rec.Seats)
	return result, nil
}

func (t *table) tell(event Event) {
	if t.watch != nil {
		event.Line = bytes.Clone(bytes.TrimSuffix(event.Line, []byte("\n")))
		t.watch(event)
	}
}
