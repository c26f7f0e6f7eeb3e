// Package engine plays one game between running bots and makes its record, and
// goes through a recorded game again.
package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"

	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
)

// A Host plays a setup's games, as many at once as it has workers.
type Host struct {
	setup       *setup.Setup
	rules       game.Game
	box         *sandbox.Sandbox
	pool        *pool
	cores       affinity.Registry
	nonstarters nonstarters
	delayed     atomic.Int64

	startupLimit, moveLimit string // as timeouts name them
}

// NewHost returns a host that keeps up to spare idle processes, if the setup
// allows reuse. A host without rules can only Feed.
func NewHost(s *setup.Setup, rules game.Game, box *sandbox.Sandbox, spare int) *Host {
	if !s.Reuse {
		spare = 0
	}
	return &Host{
		setup: s, rules: rules, box: box, pool: newPool(spare),
		startupLimit: fmt.Sprintf("its startup limit (%v)", s.Limits.Startup),
		moveLimit:    fmt.Sprintf("its move limit (%v) and its bank (%v)", s.Limits.Move, s.Limits.Bank),
	}
}

// Close ends the idle processes.
func (h *Host) Close() { h.pool.close() }

// Delayed counts the requests on which a busy machine kept a bot waiting for
// a good part of its move limit.
func (h *Host) Delayed() int64 { return h.delayed.Load() }

// A Result is a finished game.
type Result struct {
	Record *record.Game
	Logs   [][]byte // by seat; nil where a bot printed nothing
}

// Unreusable returns the fault that a bot had only in a reused process, after
// which its processes are no longer kept; or nil.
func (h *Host) Unreusable(bot *setup.Bot) *game.Fault { return h.pool.barredFor(bot) }

func (t *table) run(g schedule.Game) (*Result, error) {
	h := t.host
	defer t.close()
	if err := t.start(g); err != nil {
		return nil, err
	}
	outcome, err := h.rules.Play(g.Deal, t)
	if err != nil {
		return nil, err
	}
	if err := t.finish(endLine(outcome.Scores)); err != nil {
		return nil, err
	}

	rec := &record.Game{ID: g.ID, Key: g.Key.String(), Cell: g.Deal.Params, Deal: g.Deal.ID, Play: t.play}
	rec.Play.Note = outcome.Note
	if h.setup.Referee != nil && outcome.Story != nil {
		rec.Play.Frames = outcome.Story.Frames(game.Everyone)
	}
	result := &Result{Record: rec}
	for i, seat := range t.seats {
		rec.Seats = append(rec.Seats, record.Seat{
			Bot: seat.bot.Name, Score: outcome.Scores[i], Fault: seat.fault, Details: outcome.Details[i], Timing: seat.timing,
		})
		result.Logs = append(result.Logs, seat.log)
	}
	record.Rank(rec.Seats)
	return result, nil
}

func (h *Host) newTable(ctx context.Context, bots []*setup.Bot) *table {
	t := &table{ctx: ctx, host: h, seats: make([]seat, len(bots))}
	const usualRequests = 32
	t.play.Seats, t.play.Replies = make([]int, 0, usualRequests), make([]json.RawMessage, 0, usualRequests)
	t.group.Conns = make([]*proc.Conn, len(bots))
	for i, bot := range bots {
		t.seats[i] = h.newSeat(bot)
	}
	return t
}

func (h *Host) newSeat(bot *setup.Bot) seat {
	limits := h.setup.Limits
	return seat{bot: bot, patience: limits.Startup, bank: limits.Bank, bankBefore: limits.Bank, reply: game.Reply{}}
}
