package affinity

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// allowed is read at start-up, before any thread is bound.
var allowed = readAllowed()

func readAllowed() (cores []int) {
	var mask unix.CPUSet
	unix.SchedGetaffinity(CallingThread, &mask)
	for core, count := 0, mask.Count(); len(cores) < count; core++ {
		if mask.IsSet(core) {
			cores = append(cores, core)
		}
	}
	return cores
}

// Bind keeps a thread on some cores. The threads and processes that it starts inherit that.
func Bind(thread int, s Set) {
	var mask unix.CPUSet
	for _, core := range s.cores() {
		mask.Set(core)
	}
	unix.SchedSetaffinity(thread, &mask)
}

// current is the core that the caller is running on.
func current() int {
	var core uint32
	unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	return int(core)
}
