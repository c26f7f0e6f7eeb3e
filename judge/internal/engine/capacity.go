package engine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"botarena/judge/internal/text"
)

const (
	// MaxJobs bounds the games played at once.
	MaxJobs = 1024
	// sparePerSeat bounds the idle processes that reuse keeps, for each seat of
	// each job.
	sparePerSeat = 8

	// Descriptors: three pipes and the sandbox's own for each process, and the
	// judge's files, warm parents and a process being launched besides.
	descriptorsPerProcess = 5
	descriptorsReserved   = 48
)

// cores is read before fit changes the setting, which allows for a container's quota.
var cores = runtime.GOMAXPROCS(0)

// fit returns how many games to play at once and how many idle processes to
// keep, within the limit on open files.
func (e *Engine) fit(wanted, seats int) (jobs, spare int) {
	jobs = cmp.Or(wanted, cores)
	limit := syscall.Rlimit{Cur: 1024}
	syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // on failure, assume the usual
	processes := (int(min(limit.Cur, 1<<20)) - descriptorsReserved) / descriptorsPerProcess

	if room := max(processes/seats, 1); jobs > room {
		e.warn(fmt.Sprintf("the limit of %d open files allows %s at once, not %d: raise it with ulimit -n", limit.Cur, text.Count(room, "game"), jobs))
		jobs = room
	}
	if jobs > cores {
		e.warn(fmt.Sprintf("%d jobs share %s: bots are not charged for waiting for one, but those that watch the clock get less done", jobs, text.Count(cores, "core")))
		e.warnBusy = func() {}
	}
	// Workers spend their time in poll. With a P each and some to spare, none
	// has to win its P back before it can look at a reply.
	runtime.GOMAXPROCS(max(cores, jobs) + 2)
	return jobs, max(min(jobs*seats*sparePerSeat, processes-jobs*seats), 0)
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
