package descriptor

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// macOS cannot make a descriptor close-on-exec as it is created, so ForkLock
// keeps forks out until it is.

const ownDescriptors = "/dev/fd"

// Pipe returns the reading and the writing end of a new pipe.
func Pipe() (ends [2]int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err = unix.Pipe(ends[:]); err == nil {
		closeOnExec(ends[:])
	}
	return ends, os.NewSyscallError("pipe", err)
}

// SocketPair returns two connected stream sockets.
func SocketPair() ([2]int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		closeOnExec(ends[:])
	}
	return ends, os.NewSyscallError("socketpair", err)
}

func receive(socket int, data, control []byte) (n int, fds []int, err error) {
	Readable(socket, -1)
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	n, controlLen, _, _, err := unix.Recvmsg(socket, data, control, 0)
	if err != nil {
		return 0, nil, err
	}
	fds = parseRights(control[:controlLen])
	closeOnExec(fds)
	return n, fds, nil
}

func closeOnExec(fds []int) {
	for _, fd := range fds {
		unix.CloseOnExec(fd)
	}
}
