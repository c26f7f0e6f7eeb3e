package sandbox

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/tree"
)

// Caps that are polled, besides those on memory and the scratch folder.
const (
	MaxProcesses = 64
	MaxThreads   = 1024
)

// A running program is checked every pollInterval, and one that has been idle for
// idleAfter, as in a pool, every idleInterval.
const (
	pollInterval = 50 * time.Millisecond
	idleInterval = 200 * time.Millisecond
	idleAfter    = time.Second
)

// birthsPerCheck is how many new processes and threads bring on an early count.
const birthsPerCheck = 16

// A guard watches over one cell.
type guard struct {
	*cell
	lane              link
	memory            int64
	memoryOnly        bool
	paused            bool
	active, nextCheck time.Time
	rootCPU           time.Duration // at the last check
	peak              int64
	roughPeak         int64 // counts a shared page once a process
}

// watch serves the judge and the program until the program is to be killed, and
// returns the cap that it exceeded, if that is why.
func (g *guard) watch() Cap {
	events := []unix.PollFd{
		{Fd: int32(g.ended), Events: unix.POLLIN},
		{Fd: int32(g.lane), Events: unix.POLLIN},
		{Fd: int32(g.listener()), Events: unix.POLLIN},
	}
	ended, judge, program := &events[0], &events[1], &events[2]
	if !g.memoryOnly {
		g.tree.MaxProcesses, g.tree.MaxThreads = MaxProcesses, MaxThreads
	}
	g.active = time.Now()
	g.nextCheck = g.active.Add(pollInterval)
	birthsChecked := 0
	for {
		if time.Now().After(g.nextCheck) {
			if exceeded := g.check(); exceeded != "" {
				return exceeded
			}
		}
		if n, _ := unix.Poll(events, max(int(time.Until(g.nextCheck).Milliseconds()), 0)+1); n <= 0 {
			continue
		}
		if ended.Revents != 0 {
			return ""
		}
		if program.Revents&unix.POLLIN != 0 {
			if births := g.answerProgram(); births >= birthsChecked+birthsPerCheck {
				birthsChecked = births
				if exceeded := g.check(); exceeded != "" {
					return exceeded
				}
			}
		} else if program.Revents != 0 {
			program.Fd = -1
		}
		if judge.Revents != 0 {
			if exceeded, kill := g.answerJudge(); kill {
				return exceeded
			}
		}
	}
}

func (g *guard) answerJudge() (exceeded Cap, kill bool) {
	var r request
	if _, err := g.lane.receive(&r); err != nil {
		return "", true
	}
	var answer reply
	var fds []int
	switch r.Op {
	case opKill:
		return "", true
	case opTally, opUsage:
		if exceeded := g.check(); exceeded != "" {
			return exceeded, true
		}
		times := g.tree.Times()
		answer.Usage = &Usage{CPU: times.CPU, Starved: times.Starved, PeakMemory: g.peak}
		if r.Op == opTally {
			answer.RootCPU, fds = g.rootCPU, []int{g.ended}
		} else if !g.paused {
			answer.Usage.Runnable = g.tree.Runnable()
		}
	case opPause:
		g.paused = true
		g.tree.Stop()
	case opResume:
		g.paused = false
		g.tree.Continue()
	case opBind:
		g.tree.Bind(r.Core)
	case opEmptyScratch:
		g.tree.Stop()
		if !scratch.Empty(g.scratch, 4*scratch.MaxFiles) {
			return Scratch, true
		}
		if !g.paused {
			g.tree.Continue()
		}
	}
	g.lane.send(answer, fds...)
	return "", false
}

// check measures the tree if it has run, and returns the cap that it exceeds.
func (g *guard) check() (exceeded Cap) {
	if !g.tree.Idle() {
		sample := g.tree.Sample()
		if g.paused {
			g.tree.Stop() // one process may have woken or started another as it stopped
		}
		exceeded, g.rootCPU, g.active = g.exceeded(sample), sample.RootCPU, time.Now()
	}
	interval := pollInterval
	if time.Since(g.active) > idleAfter {
		interval = idleInterval
	}
	g.nextCheck = time.Now().Add(interval)
	return exceeded
}

func (g *guard) exceeded(s tree.Sample) Cap {
	if s.Crowded {
		return Processes
	}
	if g.peak = max(g.peak, g.memoryUsed(s), s.Peak); g.overMemory(g.peak) {
		return Memory
	}
	if !g.memoryOnly && g.scratchOverfull(s) {
		return Scratch
	}
	return ""
}

// memoryUsed may return 0 if the tree is well within its cap and no new peak is likely.
func (g *guard) memoryUsed(s tree.Sample) int64 {
	unmapped := max(g.sharedMemory(s)-s.Shared, 0)
	rough := s.Memory + unmapped
	if s.Processes() <= 1 {
		return rough
	}
	if !g.overMemory(rough) && rough < g.roughPeak+g.roughPeak/8 {
		return 0
	}
	g.roughPeak = max(g.roughPeak, rough)
	return s.Apportioned() + unmapped
}

func (g *guard) overMemory(bytes int64) bool { return g.memory > 0 && bytes > g.memory }

// finish kills the tree. A program that ended between two checks may still turn
// out to have exceeded a cap.
func (g *guard) finish(exceeded Cap) Exit {
	end := g.tree.Kill()
	switch {
	case exceeded != "":
	case g.overMemory(end.Peak) && end.Peak > tree.OwnPeak():
		exceeded = Memory
	case !g.memoryOnly && g.scratchOverfull(tree.Sample{}):
		exceeded = Scratch
	}
	exit := Exit{Exceeded: exceeded, CPU: end.CPU, PeakMemory: max(g.peak, end.Peak)}
	if exit.Status = fmt.Sprint("exit status ", end.Status.ExitStatus()); end.Status.Signaled() {
		exit.Status = "signal: " + end.Status.Signal().String()
	}
	return exit
}
