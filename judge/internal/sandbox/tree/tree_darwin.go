package tree

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// On macOS a tree is its process group, and a process that leaves that is lost.

const maxrssUnit = 1

func killOrphans() time.Duration { return 0 }

func (t *Tree) pids() []int {
	pids := []int{t.Root}
	members, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", t.Root)
	for _, member := range members {
		if pid := int(member.Proc.P_pid); pid != t.Root && pid > 1 {
			pids = append(pids, pid)
		}
	}
	return pids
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
	return len(t.sampled.Pids) == 1 && ProcessCPU(t.Root) == t.sampled.RootCPU
}

// Sample measures the tree.
func (t *Tree) Sample() Sample {
	s := Sample{Pids: t.pids()}
	cpu := map[int]time.Duration{}
	for _, pid := range s.Pids {
		info := readTask(pid)
		s.Threads += int(info.threads)
		s.Memory += int64(info.resident)
		cpu[pid] = info.cpu()
	}
	s.CPU = t.cpu.update(cpu)
	s.RootCPU = cpu[t.Root]
	t.sampled = s
	return s
}

// Starved is zero, since macOS does not say how long threads wait for a core.
func (t *Tree) Starved() (total time.Duration, runnable bool) {
	return t.starved.total, readTask(t.Root).running > 0
}

// ProcessCPU is the CPU time of all the threads of a process.
func ProcessCPU(pid int) time.Duration { return readTask(pid).cpu() }

// PidOf is 0, since a descriptor from Watch names no process on macOS.
func PidOf(watch int) int { return 0 }

// Apportioned is Memory, since macOS does not say which pages are shared.
func (s Sample) Apportioned() int64 { return s.Memory }
