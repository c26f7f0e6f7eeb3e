package engine

import (
	"context"
	"slices"
	"time"

	"botarena/judge/internal/record"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/schedule"
)

// A Worker plays a host's games one after another, on one goroutine.
//
// Waking a process on another core costs more than a quick bot's whole reply.
// So while its games are between reused processes that hardly compute, a worker
// keeps itself and them on one core. Any other bot has every core, and so has a
// quick one as soon as it keeps an exchange waiting.
type Worker struct {
	host    *Host
	core    affinity.Core
	claimed time.Time
	streak  int // quick games in a row
}

const (
	// quickReply is the most CPU time that a quick bot takes for its average line.
	quickReply = 250 * time.Microsecond
	// quickStreak keeps a field of quick and slow bots from being moved in every game.
	quickStreak = 8
	// coreLease is how long a core is kept before the system may find a quieter one.
	coreLease = time.Second
)

// NewWorker returns a worker, which the goroutine that uses it must close.
func (h *Host) NewWorker() *Worker { return &Worker{host: h, core: affinity.Any} }

// Close gives up the worker's core.
func (w *Worker) Close() { w.release() }

// Play plays one game. An error is never a bot's doing; after a *proc.Spoiled
// the game may be tried again.
func (w *Worker) Play(ctx context.Context, g schedule.Game) (*Result, error) {
	h := w.host
	t := h.newTable(ctx, g.Bots)
	t.takeSpares(w.core)
	w.chooseCore(t)
	result, err := t.run(g)
	if err != nil || !slices.ContainsFunc(t.seats, func(s seat) bool { return s.reused && s.fault != nil }) {
		return result, err
	}
	// The cause may lie in an earlier game: a leak, or an answer to end that
	// came late. New processes decide, so that reuse changes no result.
	w.release()
	if result, err = h.newTable(ctx, g.Bots).run(g); err != nil {
		return nil, err
	}
	for i, s := range t.seats {
		again := result.Record.Seats[i].Fault
		if s.reused && s.fault != nil && (again == nil || again.Kind != s.fault.Kind || again.Request != s.fault.Request) {
			h.pool.bar(s.bot, s.fault)
		}
	}
	return result, nil
}

// chooseCore decides where a game is played, and moves its reused processes there.
func (w *Worker) chooseCore(t *table) {
	switch {
	case slices.ContainsFunc(t.seats, func(s seat) bool { return !s.quick }),
		w.core != affinity.Any && time.Since(w.claimed) > coreLease:
		w.release()
	case w.core == affinity.Any:
		if w.streak++; w.streak >= quickStreak {
			w.core, w.claimed = w.host.cores.Claim(), time.Now()
		}
	}
	for _, conn := range t.group.Conns {
		if conn != nil {
			conn.Bind(w.core)
		}
	}
}

func (w *Worker) release() {
	w.host.cores.Release(w.core)
	w.core, w.streak = affinity.Any, 0
}

// wasQuick judges a seat by its CPU time, which a busy machine doesn't stretch.
func wasQuick(timing record.Timing) bool {
	const startAndEnd = 2
	return timing.CPU.Duration() <= time.Duration(timing.Requests+startAndEnd)*quickReply
}
