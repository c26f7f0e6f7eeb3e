package tree

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// On macOS a tree is its process group, and a process that leaves that is lost.

const maxrssUnit = 1

func (t *Tree) stopThreads() {}

func killOrphans() time.Duration { return 0 }

func (t *Tree) walk() (members []member, tooMany bool) {
	members = []member{{pid: t.Root}}
	group, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", t.Root)
	for _, process := range group {
		if pid := int(process.Proc.P_pid); pid != t.Root && pid > 1 {
			members = append(members, member{pid: pid})
		}
	}
	return members, t.tooMany(len(members), 0)
}

// Watch returns a descriptor that becomes readable when the root ends.
func (t *Tree) Watch() (int, error) {
	queue, err := unix.Kqueue()
	if err != nil {
		return -1, err
	}
	fd, err := readableAfter(func() {
		defer unix.Close(queue)
		// If the root has already ended, this returns at once with an error event.
		exit := []unix.Kevent_t{{Ident: uint64(t.Root), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}}
		for {
			if _, err := unix.Kevent(queue, exit, make([]unix.Kevent_t, 1), nil); err != unix.EINTR {
				return
			}
		}
	})
	if err != nil {
		unix.Close(queue)
	}
	return fd, err
}

// taskInfo is struct proc_taskinfo.
type taskInfo struct {
	virtual, resident, user, system uint64
	_                               [2]uint64
	_                               [9]int32
	threads, running, _             int32
}

func readTask(pid int) (info taskInfo) {
	const pidInfo, taskFlavour = 2, 4
	syscall.Syscall6(syscall.SYS_PROC_INFO, pidInfo, uintptr(pid), taskFlavour, 0, uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	return info
}

func (info taskInfo) cpu() time.Duration {
	ticksPerSecond, err := unix.SysctlUint64("hw.tbfrequency")
	if err != nil || ticksPerSecond == 0 {
		return 0
	}
	return time.Duration(float64(info.user+info.system) / float64(ticksPerSecond) * float64(time.Second))
}

// Idle reports whether the tree is one process that has not run since the last sample.
func (t *Tree) Idle() bool {
	return len(t.sampled.members) == 1 && ProcessCPU(t.Root) == t.sampled.RootCPU
}

// Sample measures the tree.
func (t *Tree) Sample() (s Sample) {
	s.members, _ = t.walk()
	cpu, threads := map[int]time.Duration{}, 0
	for _, m := range s.members {
		info := readTask(m.pid)
		threads += int(info.threads)
		s.Memory += int64(info.resident)
		cpu[m.pid] = info.cpu()
	}
	t.cpu.update(cpu)
	s.RootCPU, s.Threads, s.TooMany = cpu[t.Root], threads, t.tooMany(len(s.members), threads)
	t.sampled = s
	return s
}

// Times reads the clocks of the tree as it was at the last sample. macOS does not
// say how long threads wait for a core.
func (t *Tree) Times() Times {
	return Times{CPU: t.cpu.total}
}

// Runnable reports whether a thread of the root has a core or waits for one.
func (t *Tree) Runnable() bool { return readTask(t.Root).running > 0 }

// ProcessCPU is the CPU time of all the threads of a process.
func ProcessCPU(pid int) time.Duration { return readTask(pid).cpu() }

// PidOf is 0, since a descriptor from Watch names no process on macOS.
func PidOf(watch int) int { return 0 }

// Apportioned is Memory, since macOS does not say which pages are shared.
func (s Sample) Apportioned() int64 { return s.Memory }

// Unlinked is 0, since open files without a name are not looked for on macOS.
func (s Sample) Unlinked(string) int64 { return 0 }

// RootFiles matters only after a warm start, which macOS lacks.
func (t *Tree) RootFiles() int64 { return 0 }
