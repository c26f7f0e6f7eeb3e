package affinity

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are read at start-up, before any thread is bound.
var allowedSet, allowed = readAllowed()

func readAllowed() (set unix.CPUSet, cores []Core) {
	unix.SchedGetaffinity(callingThread, &set)
	for core, count := 0, set.Count(); len(cores) < count; core++ {
		if set.IsSet(core) {
			cores = append(cores, Core(core))
		}
	}
	return set, cores
}

// Bind keeps a thread on a core. The threads and processes that it starts inherit that.
func Bind(thread int, core Core) {
	set := allowedSet
	if core != Any {
		set.Zero()
		set.Set(int(core))
	}
	unix.SchedSetaffinity(thread, &set)
}

// Current is the core that the caller is running on.
func Current() Core {
	var core uint32
	unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	return Core(core)
}
