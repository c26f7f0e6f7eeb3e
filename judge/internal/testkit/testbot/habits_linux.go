package main

import (
	"os"
	"os/signal"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func init() {
	// It computes all the time, and has a timer undo each pause.
	habits["wake"] = func(*turn) {
		signal.Notify(make(chan os.Signal, 1), unix.SIGCONT) // or the system stops the timer
		event := struct {
			value  uint64
			signal unix.Signal
			_      [48]byte
		}{signal: unix.SIGCONT}
		var timer int32
		often := unix.NsecToTimespec(int64(5 * time.Millisecond))
		unix.Syscall(unix.SYS_TIMER_CREATE, unix.CLOCK_MONOTONIC, uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&timer)))
		unix.Syscall6(unix.SYS_TIMER_SETTIME, uintptr(timer), 0, uintptr(unsafe.Pointer(&unix.ItimerSpec{Interval: often, Value: often})), 0, 0, 0)
		go compute(lifetime)
	}
}
