package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/record"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/setup"
)

// A Worker plays matches one after another, on one goroutine. It has cores of its
// own, which its bots can't leave, so they take nothing from other games.
//
// Waking a process on another core costs more than a quick bot's whole reply.
// So while its games are between reused processes that hardly compute, a worker
// keeps itself and them on one of its cores, until one keeps an exchange waiting.
type Worker struct {
	engine  *Engine
	cores   affinity.Set
	claimed time.Time
	streak  int          // quick games in a row
	core    affinity.Set // the one that it keeps to, or Any
}

const (
	// quickReply is the most CPU time that a quick bot takes for its average line.
	quickReply = 250 * time.Microsecond
	// quickStreak keeps a field of quick and slow bots from being moved in every game.
	quickStreak = 8
	// coreLease is how long cores are kept before the system may find quieter ones.
	coreLease = time.Second
)

// NewWorker returns a worker, which the goroutine that uses it must close.
func (e *Engine) NewWorker() *Worker { return &Worker{engine: e} }

// Close gives up the worker's cores.
func (w *Worker) Close() {
	w.spread()
	w.engine.cores.Release(w.cores)
	w.cores, w.claimed, w.streak = affinity.Any, time.Time{}, 0
}

const (
	// maxRetries is how often a game that the machine spoiled is played again.
	maxRetries = 2
	// recovery lets other games end and give back what the machine ran out of.
	recovery = 500 * time.Millisecond
	// delaysWorthAWarning allows for the odd hiccup.
	delaysWorthAWarning = 3
)

// Play plays one match, and tells watch, if it is not nil, of each step. An
// error is never a bot's doing. A watched game is played only once, so it gets
// new processes, and is not tried again if the machine spoils it.
func (w *Worker) Play(ctx context.Context, m Match, watch func(Event)) (*Result, error) {
	e := w.engine
	if watch != nil {
		m.Reuse = setup.NoReuse
	}
	for attempt := 0; ctx.Err() == nil; attempt++ {
		leave := e.enter(attempt > 0)
		result, err := w.attempt(ctx, m, watch)
		leave()
		if e.delayed.Load() >= delaysWorthAWarning {
			e.warnBusy()
		}
		if err == nil {
			return result, nil
		}
		spoiled, ok := errors.AsType[*proc.Spoiled](err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !ok || watch != nil:
			return nil, fmt.Errorf("game %s: %w", m.ID, err)
		case attempt == maxRetries:
			return nil, fmt.Errorf("the machine spoiled game %s %d times, the last because %w; no bot is blamed", m.ID, attempt+1, spoiled)
		}
		if err := e.countShortage(spoiled); err != nil {
			return nil, err
		}
		e.warn(fmt.Sprintf("game %s is played again and counts against nobody: %v", m.ID, spoiled))
		select {
		case <-ctx.Done():
		case <-time.After(recovery):
		}
	}
	return nil, ctx.Err()
}

func (w *Worker) attempt(ctx context.Context, m Match, watch func(Event)) (*Result, error) {
	t := w.seat(ctx, m, watch)
	t.takeSpares(cmp.Or(w.core, w.cores))
	w.gather(t)
	result, err := t.run()
	if err != nil || !slices.ContainsFunc(t.seats, func(s seat) bool { return s.reused && s.fault != nil }) {
		return result, err
	}
	// The cause may lie in an earlier game: a leak, or an answer to end that
	// came late. New processes decide, so that reuse changes no result.
	w.spread()
	if result, err = w.seat(ctx, m, nil).run(); err != nil {
		return nil, err
	}
	for i, s := range t.seats {
		again := result.Record.Seats[i].Fault
		if s.reused && s.fault != nil && (again == nil || again.Kind != s.fault.Kind || again.Request != s.fault.Request) {
			w.engine.stopReusing(s.Bot, s.fault)
		}
	}
	return result, nil
}

// seat lays a table on the worker's cores.
func (w *Worker) seat(ctx context.Context, m Match, watch func(Event)) *table {
	if time.Since(w.claimed) > coreLease {
		w.Close()
		w.cores, w.claimed = w.engine.cores.Claim(w.engine.width), time.Now()
	}
	t := w.engine.newTable(ctx, m, watch)
	t.group.Cores, t.group.OnClear = w.cores, w.clear
	return t
}

// clear leaves the cores to a bot that thinks.
func (w *Worker) clear() {
	w.spread()
	w.engine.pool.clear(w.cores)
}

// gather decides where a game is played, and moves its reused processes there.
func (w *Worker) gather(t *table) {
	if slices.ContainsFunc(t.seats, func(s seat) bool { return s.reused && !s.quick }) {
		w.spread()
		w.streak = 0
	} else if slices.ContainsFunc(t.seats, func(s seat) bool { return !s.reused }) {
		w.spread() // a launch says nothing of the games to come
	} else if w.streak++; w.streak >= quickStreak && w.core == affinity.Any {
		if w.core = w.cores.One(); w.core != affinity.Any {
			affinity.Enter(w.core)
		}
	}
	t.core = w.core
	for _, conn := range t.group.Conns {
		if conn != nil {
			conn.Bind(cmp.Or(w.core, w.cores))
		}
	}
}

func (w *Worker) spread() {
	if w.core != affinity.Any {
		affinity.Leave()
		w.core = affinity.Any
	}
}

// wasQuick judges a seat by its CPU time, which a busy machine doesn't stretch.
func wasQuick(timing record.Timing) bool {
	const startAndEnd = 2
	return timing.CPU.Duration() <= time.Duration(timing.Requests+startAndEnd)*quickReply
}
