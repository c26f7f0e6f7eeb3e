package sandbox

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/landlock"
	"botarena/judge/internal/sandbox/vfork"
)

// Limits on each process of a confined program.
const (
	maxDescriptors    = 256
	maxPendingSignals = 256
	// spareTasks is how far a flood that escapes MaxProcesses can raise the user's
	// number of processes and threads. All the user's programs share that count, so
	// it can only be a last resort.
	spareTasks = 16384
)

// usualDescriptors undoes, for an unconfined program, Go's raising of the limit.
const usualDescriptors = 1024

// start starts a program warm if it can, and otherwise cold. The judge waits
// for it on core.
func (j *jailer) start(in *inmate, streams []int, core affinity.Core) (*cell, error) {
	var parent *parent
	if in.python != nil {
		parent = j.parents.await(in.python)
	}
	c, err := j.newCell(in)
	if err != nil {
		return nil, err
	}
	if parent != nil && parent.fork(in, c, streams, core) == nil {
		return c, nil
	}
	if err := j.startCold(in, c, streams); err != nil {
		c.release()
		return nil, err
	}
	return c, nil
}

func (j *jailer) startCold(in *inmate, c *cell, streams []int) error {
	rules, err := j.ruleset(in, c)
	if err != nil {
		return err
	}
	s := j.script(c, in.Dir, streams)
	if rules != nil {
		defer rules.Close()
		if !j.views {
			// Only the child can name its own folder in /proc.
			own := &unix.LandlockPathBeneathAttr{Allowed_access: uint64(landlock.Read)}
			s.CallInto(&own.Parent_fd, "open /proc/self", unix.SYS_OPENAT, 0, s.String("/proc/self"), unix.O_PATH|unix.O_CLOEXEC)
			s.Call("landlock_add_rule", unix.SYS_LANDLOCK_ADD_RULE, uintptr(rules.FD), unix.LANDLOCK_RULE_PATH_BENEATH, vfork.Pointer(s, own))
		}
	}
	parcel, listener := descriptor.Parcel()
	j.restrict(s, j.keptCaps, rules, j.filter, j.filterFlags, listener)
	if !j.brokers() {
		c.tree.Root, err = s.Exec(command(in.Program, c.home, in.limits.Memory))
		return err
	}

	report, err := descriptor.SocketPair()
	if err != nil {
		return err
	}
	defer descriptor.Close(report[:]...)
	s.Call("sendmsg", unix.SYS_SENDMSG, uintptr(report[1]), vfork.Pointer(s, parcel))
	if c.tree.Root, err = s.Exec(command(in.Program, c.home, in.limits.Memory)); err != nil {
		return err
	}
	unix.Shutdown(report[1], unix.SHUT_WR) // in case the child was killed before it reported
	return j.takeReport(c, report[0])
}

// takeReport waits until a new process says that it is confined, and passes its
// listener. If it does not, it is killed.
func (j *jailer) takeReport(c *cell, socket int) error {
	_, fds, err := descriptor.Receive(socket)
	if err == nil && j.brokers() {
		if len(fds) == 0 {
			err = os.NewSyscallError("recvmsg", unix.EMFILE)
		} else {
			c.attachBroker(fds[0])
		}
	}
	if err != nil {
		c.tree.Kill()
	}
	return err
}

// ruleset returns the Landlock rules for one start, or nil if there is no Landlock.
func (j *jailer) ruleset(in *inmate, c *cell) (*landlock.Ruleset, error) {
	if j.landlockABI == 0 {
		return nil, nil
	}
	// A view decides what can be read, but its named pipes could still be written.
	denied := landlock.Write
	if !j.views {
		denied |= landlock.Read
	}
	rules, err := landlock.New(j.landlockABI, denied)
	if err != nil {
		return nil, err
	}
	if err = rules.Allow(denied, c.scratch, os.DevNull); err == nil {
		if err = rules.Allow(landlock.Read, in.readable...); err == nil {
			err = rules.Allow(landlock.List, in.listable...)
		}
	}
	if err != nil {
		rules.Close()
		return nil, err
	}
	return rules, nil
}

// script begins the calls that a new process makes, up to its confinement. It
// gets fds as its descriptors from 0 up.
func (j *jailer) script(c *cell, dir string, fds []int) *vfork.Script {
	s := &vfork.Script{}
	s.Call("setpgid", unix.SYS_SETPGID, 0, 0)
	s.Call("prctl", unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL))
	s.Call("prctl", unix.SYS_PRCTL, unix.PR_SET_TIMERSLACK, usualTimerSlack)
	if j.adopts {
		s.Call("prctl", unix.SYS_PRCTL, unix.PR_SET_CHILD_SUBREAPER, 1)
	}
	for target, fd := range fds {
		if fd != target {
			s.Call("dup3", unix.SYS_DUP3, uintptr(fd), uintptr(target))
		}
	}
	if c.root != "" {
		s.Call("chroot", unix.SYS_CHROOT, s.String(c.root))
	}
	if dir == "" {
		dir = c.home
	}
	s.Call("chdir", unix.SYS_CHDIR, s.String(dir))
	return s
}

// restrict appends the calls that confine a process. It stores the listener, if
// flags ask for one.
func (j *jailer) restrict(s *vfork.Script, caps uint32, rules *landlock.Ruleset, filter []unix.SockFilter, flags uintptr, listener *int32) {
	limit := func(resource int, most uint64) {
		var l unix.Rlimit
		unix.Getrlimit(resource, &l)
		if l.Cur = min(l.Max, most); j.filter != nil {
			l.Max = l.Cur
		}
		s.Call("prlimit", unix.SYS_PRLIMIT64, 0, uintptr(resource), vfork.Pointer(s, &l))
	}
	limit(unix.RLIMIT_CORE, 0)
	if j.filter == nil {
		limit(unix.RLIMIT_NOFILE, usualDescriptors)
		return
	}
	limit(unix.RLIMIT_FSIZE, scratchHardBytes)
	limit(unix.RLIMIT_SIGPENDING, maxPendingSignals)
	var machine unix.Sysinfo_t
	unix.Sysinfo(&machine)
	limit(unix.RLIMIT_NPROC, uint64(machine.Procs)+spareTasks)

	// With no_new_privs, not even root regains capabilities by execve.
	s.Call("prctl", unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	s.Call("capset", unix.SYS_CAPSET,
		vfork.Pointer(s, &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}),
		vfork.Pointer(s, &[2]unix.CapUserData{{Effective: caps, Permitted: caps, Inheritable: caps}}))
	if rules != nil {
		s.Call("landlock_restrict_self", unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(rules.FD))
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: unsafe.SliceData(filter)}
	s.CallInto(listener, "seccomp", unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, vfork.Pointer(s, program))
	// This comes last, since the listener needs a free number below the limit.
	limit(unix.RLIMIT_NOFILE, maxDescriptors)
}
