package proc

import (
	"errors"
	"runtime"
	"sync"
	"time"

	"botarena/judge/internal/sandbox/machine"
)

// Spoiled is a failure of the machine that may pass. The game counts for
// nobody and can be played again.
type Spoiled struct{ Cause error }

func (s *Spoiled) Error() string { return s.Cause.Error() }
func (s *Spoiled) Unwrap() error { return s.Cause }

var (
	errStopped   = errors.New("the judge was stopped in mid-game")
	errSuspended = errors.New("the machine was suspended in mid-game")
)

const (
	// lateness is how far a wait may overrun and still count against a bot.
	lateness = 2 * time.Millisecond
	// stall is an overrun worth explaining.
	stall = 200 * time.Millisecond
)

// A stallDetector notices when the judge itself was not running.
type stallDetector struct {
	last          time.Time
	continuations int64
	// While watching, queued is how long this thread has waited for a core.
	watching bool
	queued   time.Duration
}

// A step is the time between two calls of nextStep, and the part of it that the judge
// meant to wait and was not itself kept waiting.
type step struct{ elapsed, attended time.Duration }

func newStallDetector() stallDetector {
	return stallDetector{last: time.Now(), continuations: machine.Continuations()}
}

// watchQueue starts to discount the judge's own waits for a core, during which
// a bot may be stuck on a full pipe. They are counted by thread.
func (d *stallDetector) watchQueue() {
	if !d.watching {
		runtime.LockOSThread()
		d.watching, d.queued = true, machine.Queued()
	}
}

func (d *stallDetector) stop() {
	if d.watching {
		runtime.UnlockOSThread()
	}
}

func (d *stallDetector) nextStep(meant time.Duration) (step, error) {
	now := time.Now()
	// The monotonic clock stands still while the machine sleeps; the date doesn't.
	// But some machines also step the date, as WSL2 does twice a minute.
	before := d.last
	elapsed, byDate := now.Sub(before), now.Round(0).Sub(before.Round(0))
	d.last = now
	if byDate-elapsed > stall && sleeps.since(before, machine.Asleep()) {
		return step{}, &Spoiled{errSuspended}
	}
	if elapsed-meant > stall && d.wasContinued() {
		return step{}, &Spoiled{errStopped}
	}
	attended := elapsed
	if d.watching {
		queued := max(machine.Queued(), d.queued)
		attended, d.queued = max(elapsed-(queued-d.queued), 0), queued
	}
	return step{elapsed, min(attended, meant+lateness)}, nil
}

// A sleepLog remembers when the machine was last found to have slept.
type sleepLog struct {
	mutex sync.Mutex
	total time.Duration
	found time.Time
}

var sleeps = sleepLog{total: machine.Asleep()}

// since takes the total of machine.Asleep, and reports whether it has grown since then.
func (l *sleepLog) since(then time.Time, total time.Duration) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if total-l.total > stall {
		l.total, l.found = total, time.Now()
	}
	return l.found.After(then)
}

// wasContinued gives the signal a moment to be counted.
func (d *stallDetector) wasContinued() bool {
	for range 20 {
		if machine.Continuations() != d.continuations {
			return true
		}
		time.Sleep(5 * time.Millisecond)
	}
	d.last = time.Now()
	return false
}
