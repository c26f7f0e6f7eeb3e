package sandbox

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"botarena/judge/internal/sandbox/machine"
)

// A Ration divides processes and threads where the machine has too few for every
// program to reach its caps. The zero Ration is for a machine that has enough.
type Ration struct {
	// Once the programs together have nearly All, any that has more than Each is killed.
	All, Each int
	// Games and Programs are the most that there will be at once.
	Games, Programs int
}

// SupervisorThreads allows for each slot, each P and the runtime's own.
func (r Ration) SupervisorThreads() int { return r.Programs + r.procs() + 6 }

func (r Ration) procs() int { return 4 * r.Games }

// allowsParents reports whether warm parents, which nobody counts, would fit.
func (r Ration) allowsParents() bool { return r == Ration{} || r.All >= 512 }

// keepThreads secures the supervisor's threads.
func (r Ration) keepThreads() {
	if r != (Ration{}) {
		runtime.GOMAXPROCS(r.procs())
		machine.KeepThreads(r.SupervisorThreads())
	}
}

// A taskCount is the processes and threads of all of a supervisor's programs.
type taskCount struct {
	ration   Ration
	total    atomic.Int64
	lastKill atomic.Pointer[time.Time]
}

// change notes a program's new count, and reports whether it must go. That is
// before the last are taken, since a count is always a little late.
func (c *taskCount) change(from, to int) (tooMany bool) {
	total := int(c.total.Add(int64(to - from)))
	if c.ration == (Ration{}) || to <= c.ration.Each || total <= c.ration.All*3/4 {
		return false
	}
	c.lastKill.Store(new(time.Now()))
	return true
}

// rationedAt is when a program was last killed for its count.
func (c *taskCount) rationedAt() (at time.Time) {
	if last := c.lastKill.Load(); last != nil {
		return *last
	}
	return at
}

// signs are what the supervisor knew of shortages when a program ended.
type signs struct {
	Rationed time.Time `json:",omitzero"` // when one was last killed under the Ration
	DiskFull bool      `json:",omitempty"`
}

// memoryWatch remembers when the machine was last seen to run out of memory.
type memoryWatch struct {
	mu    sync.Mutex
	kills int64
	seen  time.Time
}

// ErrNoSpace is in a shortage of memory or disk.
var ErrNoSpace = errors.New("there was no space left")

// nearlyNoTasks allows for those that a program gave back as it ended.
const nearlyNoTasks = 8

// Shortage returns an error if the program, which has ended, may have failed
// because the machine ran out of something after the given time.
func (p *Process) Shortage(since time.Time) error {
	exit, err := p.Kill()
	if err != nil || exit.Exceeded != "" {
		return err
	}
	s := &p.box.memory
	s.mu.Lock()
	defer s.mu.Unlock()
	if kills := machine.MemoryKills(); kills != s.kills {
		s.kills, s.seen = kills, time.Now()
	}
	tasks := machine.Tasks(nearlyNoTasks)
	switch {
	case s.seen.After(since):
		return fmt.Errorf("%w in the memory of %s (give it more, or lower limits.memory)", ErrNoSpace, machine.Memory().Limit)
	case tasks.Amount < nearlyNoTasks || p.met.Rationed.After(since):
		return fmt.Errorf("there were no more processes or threads to be had under %s", tasks.Limit)
	case p.met.DiskFull:
		return fmt.Errorf("%w on the disk of the scratch folders (make room, or set TMPDIR to another)", ErrNoSpace)
	}
	return nil
}
