package sandbox

import (
	"time"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/affinity"
)

const (
	// A monitor may use one part in allowanceParts of a core, and allowanceSaved at once.
	allowanceParts = 50
	allowanceSaved = 5 * time.Millisecond
	// maxDebt is how far ahead of its allowance it may get by answering the program.
	maxDebt = 2 * time.Second
)

// An allowance bounds the time that a monitor takes from other games. A program can
// make it work hard, by being slow to measure or by making calls that need an answer.
// Once the allowance is spent, the monitor moves to the program's cores. If they are
// crowded or a rival has them, it rests instead. It must keep to one thread.
type allowance struct {
	cpu    time.Duration // the thread's, at the last look
	earned time.Time     // when all that it has spent will have been earned
	on     affinity.Set
}

// settle notes the work done since the last call, and returns until when to rest.
func (a *allowance) settle(cores affinity.Set, keepOff bool) (rest time.Time) {
	now, before := time.Now(), a.cpu
	if a.cpu = threadCPU(); a.on == affinity.Any && cores != affinity.Any {
		a.earned = later(a.earned, now.Add(-allowanceSaved*allowanceParts)).Add((a.cpu - before) * allowanceParts)
	}
	switch {
	case keepOff:
		a.move(affinity.Any)
		return a.earned
	case a.earned.After(now) || a.on != affinity.Any:
		a.move(cores)
	}
	return time.Time{}
}

func (a *allowance) move(cores affinity.Set) {
	if cores != a.on {
		affinity.Bind(affinity.CallingThread, cores)
		a.on = cores
	}
}

// exempt does work on some cores, where it takes nothing from other games.
func (a *allowance) exempt(cores affinity.Set, work func()) {
	was, before := a.on, threadCPU()
	a.move(cores)
	work()
	a.move(was)
	a.cpu += threadCPU() - before
}

func threadCPU() time.Duration {
	var now unix.Timespec
	unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now)
	return time.Duration(now.Nano())
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
