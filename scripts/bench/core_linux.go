package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// keepToCore binds the calling goroutine, and the processes that it starts, to
// the nth core that it may use. Its thread ends with it.
func keepToCore(n int) {
	runtime.LockOSThread()
	var allowed, one unix.CPUSet
	unix.SchedGetaffinity(0, &allowed)
	for core, left := 0, n%allowed.Count(); one.Count() == 0; core++ {
		if allowed.IsSet(core) {
			if left--; left < 0 {
				one.Set(core)
			}
		}
	}
	unix.SchedSetaffinity(0, &one)
}
