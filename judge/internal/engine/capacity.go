package engine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/sandbox/machine"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/text"
)

const (
	// MaxJobs bounds the games played at once.
	MaxJobs = 1024
	// sparePerSeat bounds the idle processes that reuse keeps, for each seat of
	// each job.
	sparePerSeat = 8
	// leastSpare allows for the several processes that a bot needs across deals.
	leastSpare = 128

	// Processes and threads for each seat: fewer than the first are refused, fewer
	// than the second mean fewer jobs, and fewer than the third a warning.
	fewestTasks, enoughTasks, ampleTasks = 16, 64, 256
	// tasksPerSpare keeps the idle processes to a small part of them all.
	tasksPerSpare = 32

	// Descriptors: three pipes and the sandbox's own for each process, and the
	// judge's files, warm parents and a process being launched besides.
	descriptorsPerProcess = 5
	descriptorsReserved   = 48
)

// cores is how many there are to share. It is read before fit changes GOMAXPROCS.
var cores = int(min(int64(runtime.GOMAXPROCS(0)), machine.Cores()))

var freeTasks = machine.Tasks // tests stand in for it

// A capacity is how the machine is divided.
type capacity struct {
	jobs   int // games at once
	width  int // cores for each
	spare  int // idle processes
	ration sandbox.Ration
}

// fit divides the machine, and names whatever it has too little of.
func fit(o Options) (c capacity, err error) {
	c = divideCores(o, cores)
	c.fitDescriptors(o)
	if err := c.fitTasks(o, freeTasks(int64(c.jobs*o.Seats+1)*sandbox.MaxThreads)); err != nil {
		return c, err
	}
	if o.Cores == 0 {
		c.width = max(cores/c.jobs, 1)
	}
	if have, need := machine.Memory(), o.Memory*int64(o.Seats); have.Amount < need {
		o.Warn(fmt.Sprintf("%s has %s of memory, and one game's bots may take %s: lower limits.memory, or the run may stop for want of it",
			have.Limit, text.Bytes(have.Amount), text.Bytes(need)))
	}
	// Workers spend their time in poll. With a P each and some to spare, none
	// has to win its P back before it can look at a reply.
	if c.ration == (sandbox.Ration{}) {
		runtime.GOMAXPROCS(max(cores, c.jobs) + 2)
	} else {
		runtime.GOMAXPROCS(c.jobs + 2)
		machine.KeepThreads(judgeThreads(c.jobs))
	}
	return c, nil
}

func divideCores(o Options, cores int) capacity {
	if o.Cores > cores {
		o.Warn(fmt.Sprintf("limits.cores is %d, but there is only room for %d here, so bots get less than the arena promises: lower it, or use a larger machine", o.Cores, cores))
	}
	width := min(max(o.Cores, 1), cores)
	return capacity{jobs: cmp.Or(o.Jobs, cores/width), width: width}
}

func (c *capacity) fitDescriptors(o Options) {
	limit := syscall.Rlimit{Cur: 1024}
	syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // on failure, assume the usual
	processes := (int(min(limit.Cur, 1<<20)) - descriptorsReserved) / descriptorsPerProcess
	if room := max(processes/o.Seats, 1); c.jobs > room {
		o.Warn(fmt.Sprintf("the limit of %d open files allows %s at once, not %d: raise it with ulimit -n", limit.Cur, text.Count(room, "game"), c.jobs))
		c.jobs = room
	}
	seats := c.jobs * o.Seats
	c.spare = max(min(max(seats*sparePerSeat, leastSpare), processes-seats), 0)
}

// fitTasks rations processes and threads, unless every seat can reach its caps.
func (c *capacity) fitTasks(o Options, free machine.Supply) error {
	if free.Amount >= int64(c.jobs*o.Seats+1)*sandbox.MaxThreads {
		return nil
	}
	wanted, room := c.jobs, int(free.Amount)
	c.spare = max(min(c.spare, room/tasksPerSpare), 0)
	for ; ; c.jobs-- {
		r := sandbox.Ration{Games: c.jobs, Programs: c.jobs*o.Seats + c.spare}
		r.All = room - r.SupervisorThreads() - judgeThreads(c.jobs)
		r.Each = r.All / (c.jobs * o.Seats)
		if c.ration = r; r.Each >= enoughTasks || c.jobs == 1 {
			break
		}
	}
	left := fmt.Sprintf("%s leaves room for only %d more processes and threads", free.Limit, max(room, 0))
	advice := fmt.Sprintf("raise it by %s or more", text.Number((wanted*o.Seats+1)*ampleTasks*9/8-room))
	switch each := c.ration.Each; {
	case each < fewestTasks:
		return fmt.Errorf("%s, which is too few for a game: %s", left, advice)
	case c.jobs < wanted || each < ampleTasks:
		o.Warn(fmt.Sprintf("%s, so there will be %s at once, and a bot that takes more than %d may be stopped: %s", left, text.Count(c.jobs, "game"), each, advice))
	}
	return nil
}

// judgeThreads allows for each P, each worker and its referee, and the runtime's own.
func judgeThreads(jobs int) int { return 3*jobs + 10 }

// checkDisk names a disk that the bots' scratch folders could fill.
func checkDisk(o Options, jobs int) {
	if free, need := machine.Disk(os.TempDir()), int64(jobs*o.Seats)*scratch.MaxBytes; free < need {
		o.Warn(fmt.Sprintf("%s has %s free, and the bots' scratch folders may take %s: make room, or set TMPDIR to another disk",
			text.Line(os.TempDir()), text.Bytes(free), text.Bytes(need)))
	}
}

// machineIsBusy reports whether other programs want every core right now. The
// load averages would still show the run before this one.
func machineIsBusy() bool {
	for range 4 {
		data, _ := os.ReadFile("/proc/loadavg") // absent on macOS
		var average float64
		var runnable int
		fmt.Sscanf(string(data), "%f %f %f %d/", &average, &average, &average, &runnable)
		if runnable <= runtime.NumCPU() { // one of them is the judge
			return false
		}
		time.Sleep(5 * time.Millisecond)
	}
	return true
}
