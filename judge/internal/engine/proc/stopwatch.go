package proc

import (
	"time"

	"botarena/judge/internal/sandbox"
)

// A stopwatch charges one call for the time that was the program's own: time
// on the clock, less any spent waiting for a core or for the judge, but never
// less than its CPU time. So a busy machine causes no timeouts, and a program
// that starves itself buys no computing by it.
type stopwatch struct {
	// Since the call began: all time, and time that the judge was attending.
	elapsed, attended time.Duration

	watching bool
	baseline sandbox.Usage
	// unwatched is the attended time before the baseline, charged in full.
	unwatched time.Duration
	// Since the baseline, as of the last sample.
	cpu, starved time.Duration
	// overdue is set while a verdict waits for a queued program to get a core:
	// only then does the system count its wait.
	overdue    bool
	overdueCPU time.Duration
}

type verdict int

const (
	running verdict = iota
	computing
	idle
	starved
)

// Starvation stretches a call to at most this many times its allowance, plus
// starvationGrace, so that every game ends.
const (
	starvationFactor = 4
	starvationGrace  = 5 * time.Second
)

func (w *stopwatch) advance(s step) {
	w.elapsed += s.elapsed
	w.attended += s.attended
}

func (w *stopwatch) charged() time.Duration {
	return min(w.elapsed, w.unwatched+max(w.cpu, w.attended-w.unwatched-w.starved))
}

func (w *stopwatch) remaining(allowed time.Duration) time.Duration { return allowed - w.charged() }

func (w *stopwatch) note(usage sandbox.Usage) sandbox.Usage {
	if !w.watching {
		w.watching, w.baseline, w.unwatched = true, usage, w.attended
	}
	w.cpu, w.starved = usage.CPU-w.baseline.CPU, max(w.starved, usage.Starved-w.baseline.Starved)
	return usage
}

// final is the charge for a call that was answered.
func (w *stopwatch) final(conn *Conn, slow bool) time.Duration {
	if conn.Crowded() {
		conn.Pause()
		w.note(conn.pausedAt)
	} else if slow && w.watching {
		w.note(conn.usage())
	}
	return w.charged()
}

// expired says whether an unanswered call's time is up, and how it was spent.
func (w *stopwatch) expired(conn *Conn, allowed time.Duration, slow bool) verdict {
	stretched := w.attended >= starvationFactor*allowed+starvationGrace
	if w.remaining(allowed) > 0 && !stretched && (w.watching || !slow) {
		return running
	}
	usage := w.note(conn.usage())
	switch {
	case w.remaining(allowed) <= 0 && w.unwatched+w.cpu >= allowed:
		return computing
	case stretched:
		return starved
	case w.remaining(allowed) > 0:
		w.overdue = false
		return running
	case usage.Runnable && (!w.overdue || w.cpu == w.overdueCPU):
		w.overdue, w.overdueCPU = true, w.cpu
		return running
	case w.cpu >= allowed/3:
		return computing
	}
	return idle
}
