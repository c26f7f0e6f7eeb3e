// Package vfork starts a process that makes a prepared list of system calls,
// the last of which is execve.
//
// The os/exec package cannot confine a child between fork and exec, and running
// a Go helper in between costs more than starting a small bot does. Here the
// child borrows the parent's memory and runs a few lines of assembly, never Go.
package vfork

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A call is one system call. The assembly knows its layout through go_asm.h.
type call struct {
	number uintptr
	args   [6]uintptr
	result *int32 // receives the return value, or minus the errno
}

// run forks a child that makes calls until one fails or replaces its program.
// It returns when the child has done either, with its pid or minus the errno.
func run(first *call) int

// A Script is the list of calls that a child will make.
type Script struct {
	calls  []call
	names  []string
	pinned []unsafe.Pointer
	err    error
}

const (
	lastSignal = 64
	sigsetSize = 8
)

// zeros serves as an empty signal set and as the default signal action.
var zeros [4]uint64

// Pointer keeps p valid until the script has run, and returns it as an argument.
func Pointer[T any](s *Script, p *T) uintptr {
	s.pinned = append(s.pinned, unsafe.Pointer(p))
	return uintptr(unsafe.Pointer(p))
}

// String returns text as an argument.
func (s *Script) String(text string) uintptr {
	p, err := syscall.BytePtrFromString(text)
	if err != nil {
		s.err = err
	}
	return Pointer(s, p)
}

func (s *Script) strings(texts []string) uintptr {
	list, err := syscall.SlicePtrFromStrings(texts)
	if err != nil {
		s.err = err
		return 0
	}
	return Pointer(s, &list[0])
}

// Call appends a system call. The name is for error messages.
func (s *Script) Call(name string, number uintptr, args ...uintptr) {
	s.CallInto(new(int32), name, number, args...)
}

// CallInto is Call with a place for the result, where a later call can find it.
func (s *Script) CallInto(result *int32, name string, number uintptr, args ...uintptr) {
	c := call{number: number, result: result}
	copy(c.args[:], args)
	s.calls = append(s.calls, c)
	s.names = append(s.names, name)
}

// Exec runs the script in a new process, which then executes argv with every
// signal at its default. An error is an *os.SyscallError that names the call.
func (s *Script) Exec(argv, env []string) (pid int, err error) {
	// Signals stay blocked until no Go handler is left to run in the child. The handlers
	// go first, since a filter that the script sets could make these calls wait.
	defaults, calls, names := Pointer(s, &zeros), s.calls, s.names
	s.calls, s.names = nil, nil
	for sig := uintptr(1); sig <= lastSignal; sig++ {
		if sig != uintptr(unix.SIGKILL) && sig != uintptr(unix.SIGSTOP) {
			s.Call("sigaction", unix.SYS_RT_SIGACTION, sig, defaults, 0, sigsetSize)
		}
	}
	s.calls, s.names = append(s.calls, calls...), append(s.names, names...)
	s.Call("sigprocmask", unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, defaults, 0, sigsetSize)
	s.Call("execve", unix.SYS_EXECVE, s.String(argv[0]), s.strings(argv), s.strings(env))
	if s.err != nil {
		return 0, os.NewSyscallError("execve", s.err)
	}

	all, previous := unix.Sigset_t{Val: [16]uint64{^uint64(0)}}, unix.Sigset_t{}
	runtime.LockOSThread()
	unix.PthreadSigmask(unix.SIG_SETMASK, &all, &previous)
	pid = run(&s.calls[0])
	unix.PthreadSigmask(unix.SIG_SETMASK, &previous, nil)
	runtime.UnlockOSThread()

	if pid < 0 {
		return 0, os.NewSyscallError("clone", syscall.Errno(-pid))
	}
	for i, c := range s.calls {
		if *c.result < 0 {
			for {
				if _, err := unix.Wait4(pid, nil, 0, nil); err != unix.EINTR {
					return 0, os.NewSyscallError(s.names[i], syscall.Errno(-*c.result))
				}
			}
		}
	}
	return pid, nil
}
