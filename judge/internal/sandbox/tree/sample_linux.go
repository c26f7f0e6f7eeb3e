package tree

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// maxWalk bounds the threads that one walk visits. It is well above any cap.
const maxWalk = 8192

// clockTick is the unit of the times in /proc/PID/stat.
const clockTick = 10 * time.Millisecond

// walk visits each process of the tree, with the ids of its threads.
func (t *Tree) walk(visit func(pid int, tids []int)) {
	queue := []int{t.Root}
	for visited := 0; len(queue) > 0 && visited < maxWalk; queue = queue[1:] {
		pid := queue[0]
		tids := numbersIn(procPath(pid, "task"))
		for _, tid := range tids {
			queue = append(queue, parsePids(read(taskPath(pid, tid, "children")))...)
		}
		if visited += len(tids); len(tids) > 0 {
			visit(pid, tids)
		}
	}
}

func (t *Tree) pids() (pids []int) {
	t.walk(func(pid int, _ []int) { pids = append(pids, pid) })
	return pids
}

// Idle reports whether the tree is one process that has not run since the last
// sample. It is much cheaper than a sample.
func (t *Tree) Idle() bool {
	return len(t.sampled.Pids) == 1 && ProcessCPU(t.Root) == t.sampled.RootCPU
}

// Sample measures the tree.
func (t *Tree) Sample() Sample {
	var s Sample
	// The root's clock is read first, so that Idle notices whatever the walk misses.
	s.RootCPU = ProcessCPU(t.Root)
	cpu := map[int]time.Duration{}
	t.walk(func(pid int, tids []int) {
		s.Pids = append(s.Pids, pid)
		s.Threads += len(tids)
		status := readMemoryFile(pid, tids, "status", "VmRSS:")
		s.Memory += kilobytes(status, "VmRSS:") + kilobytes(status, "VmSwap:")
		s.Shared += kilobytes(status, "RssShmem:")
		s.Peak = max(s.Peak, kilobytes(status, "VmHWM:"))
		cpu[pid] = ProcessCPU(pid)
		s.CPU += cpu[pid] + reapedCPU(pid)
	})
	// The kernel forgets a child whose parent ignores SIGCHLD; the counter does not.
	s.CPU = max(s.CPU, t.cpu.update(cpu), t.sampled.CPU)
	t.sampled = s
	return s
}

// Starved returns how long the tree's threads have waited for a core, and whether
// one is running or waiting now. A wait counts only once it is over.
func (t *Tree) Starved() (total time.Duration, runnable bool) {
	waits := map[int]time.Duration{}
	t.walk(func(pid int, tids []int) {
		for _, tid := range tids {
			if !runnable {
				state := statFields(taskPath(pid, tid, "stat"))
				runnable = len(state) > 0 && string(state[0]) == "R"
			}
			if fields := bytes.Fields(read(taskPath(pid, tid, "schedstat"))); len(fields) > 1 {
				waits[tid] = time.Duration(number(fields[1]))
			}
		}
	})
	return t.starved.update(waits), runnable
}

// Apportioned is Memory with each shared page counted once. It is slow.
func (s Sample) Apportioned() (total int64) {
	for i, pid := range s.Pids {
		if sharesMemory(pid, s.Pids[:i]) {
			continue
		}
		tids := numbersIn(procPath(pid, "task"))
		if rollup := readMemoryFile(pid, tids, "smaps_rollup", "Pss:"); rollup != nil {
			total += kilobytes(rollup, "Pss:") + kilobytes(rollup, "SwapPss:")
		} else {
			total += kilobytes(readMemoryFile(pid, tids, "status", "VmRSS:"), "VmRSS:")
		}
	}
	return total
}

// sharesMemory reports whether pid has the address space of one of the others,
// as a child has between vfork and exec.
func sharesMemory(pid int, others []int) bool {
	const kcmpVM = 1
	for _, other := range others {
		if order, _, errno := unix.RawSyscall(unix.SYS_KCMP, uintptr(pid), uintptr(other), kcmpVM); errno == 0 && order == 0 {
			return true
		}
	}
	return false
}

// SharedMappings counts the shared anonymous mappings that are still in use.
func (s Sample) SharedMappings() int {
	inodes := map[string]bool{}
	for _, pid := range s.Pids {
		for line := range bytes.Lines(readMemoryFile(pid, numbersIn(procPath(pid, "task")), "maps", " ")) {
			if bytes.HasSuffix(line, []byte(" /dev/zero (deleted)\n")) || bytes.Contains(line, []byte(" [anon_shmem:")) {
				inodes[string(bytes.Fields(line)[4])] = true
			}
		}
	}
	return len(inodes)
}

// Unlinked totals the files from below dir that are open but have no name.
func (s Sample) Unlinked(dir string) (total int64) {
	seen := map[uint64]bool{}
	for _, pid := range s.Pids {
		for _, fd := range numbersIn(procPath(pid, "fd")) {
			path := procPath(pid, "fd/"+strconv.Itoa(fd))
			if target, _ := os.Readlink(path); !strings.HasPrefix(target, dir) {
				continue
			}
			var stat syscall.Stat_t
			if syscall.Stat(path, &stat) == nil && stat.Nlink == 0 && !seen[stat.Ino] {
				seen[stat.Ino] = true
				total += stat.Size
			}
		}
	}
	return total
}

// ProcessCPU reads the CPU clock of a process, which counts all its threads.
func ProcessCPU(pid int) time.Duration {
	const schedulerClock = 2
	var now unix.Timespec
	unix.ClockGettime(int32(^pid<<3|schedulerClock), &now)
	return time.Duration(now.Nano())
}

// reapedCPU is the time of the children that a process has waited for.
func reapedCPU(pid int) time.Duration {
	const cutime, cstime = 13, 14
	fields := statFields(procPath(pid, "stat"))
	if len(fields) <= cstime {
		return 0
	}
	return time.Duration(number(fields[cutime])+number(fields[cstime])) * clockTick
}

// Descriptors counts the descriptors that the root has open.
func (t *Tree) Descriptors() int { return len(numbersIn(procPath(t.Root, "fd"))) }
