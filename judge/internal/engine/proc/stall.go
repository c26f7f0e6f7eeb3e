package proc

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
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

// continuations counts the SIGCONTs that the judge has had. A confined bot
// can't send one.
var continuations = sync.OnceValue(func() *atomic.Int64 {
	count, signals := new(atomic.Int64), make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGCONT)
	go func() {
		for range signals {
			count.Add(1)
		}
	}()
	return count
})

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
	return stallDetector{last: time.Now(), continuations: continuations().Load()}
}

// watchQueue starts to discount the judge's own waits for a core, during which
// a bot may be stuck on a full pipe. They are counted by thread.
func (d *stallDetector) watchQueue() {
	if !d.watching {
		runtime.LockOSThread()
		d.watching, d.queued = true, queuedTime()
	}
}

func (d *stallDetector) stop() {
	if d.watching {
		runtime.UnlockOSThread()
	}
}

// queuedTime is zero where the system doesn't say.
func queuedTime() (queued time.Duration) {
	var running time.Duration
	data, _ := os.ReadFile("/proc/thread-self/schedstat")
	fmt.Sscan(string(data), &running, &queued)
	return queued
}

func (d *stallDetector) nextStep(meant time.Duration) (step, error) {
	now := time.Now()
	// The monotonic clock stands still while the machine sleeps; the date doesn't.
	// But some machines also step the date, as WSL2 does twice a minute.
	before := d.last
	elapsed, byDate := now.Sub(before), now.Round(0).Sub(before.Round(0))
	d.last = now
	if byDate-elapsed > stall && sleeps.since(before, timeAsleep()) {
		return step{}, &Spoiled{errSuspended}
	}
	if elapsed-meant > stall && d.wasContinued() {
		return step{}, &Spoiled{errStopped}
	}
	attended := elapsed
	if d.watching {
		queued := max(queuedTime(), d.queued)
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

var sleeps = sleepLog{total: timeAsleep()}

// since takes the total of timeAsleep, and reports whether it has grown since then.
func (l *sleepLog) since(then time.Time, total time.Duration) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if total-l.total > stall {
		l.total, l.found = total, time.Now()
	}
	return l.found.After(then)
}

// timeAsleep is how long the machine has been suspended in all.
func timeAsleep() time.Duration {
	var awake, all unix.Timespec
	unix.ClockGettime(clockAwake, &awake)
	unix.ClockGettime(clockSinceBoot, &all)
	return time.Duration(all.Nano() - awake.Nano())
}

// wasContinued gives the signal a moment to be counted.
func (d *stallDetector) wasContinued() bool {
	for range 20 {
		if continuations().Load() != d.continuations {
			return true
		}
		time.Sleep(5 * time.Millisecond)
	}
	d.last = time.Now()
	return false
}
