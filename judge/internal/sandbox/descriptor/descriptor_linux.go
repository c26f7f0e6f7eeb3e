package descriptor

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const ownDescriptors = "/proc/self/fd"

// Pipe returns the reading and the writing end of a new pipe.
func Pipe() (ends [2]int, err error) {
	err = unix.Pipe2(ends[:], unix.O_CLOEXEC)
	return ends, os.NewSyscallError("pipe", err)
}

// SocketPair returns two connected stream sockets.
func SocketPair() ([2]int, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return ends, os.NewSyscallError("socketpair", err)
}

func receive(socket int, data, control []byte) (n int, fds []int, err error) {
	n, controlLen, _, _, err := unix.Recvmsg(socket, data, control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return 0, nil, err
	}
	return n, parseRights(control[:controlLen]), nil
}

// RightsMessage returns the argument for a raw sendmsg that sends an empty message, and
// the place for the one descriptor that goes with it.
func RightsMessage() (message *unix.Msghdr, fd *int32) {
	rights, length := unix.UnixRights(0), new([4]byte)
	message = &unix.Msghdr{
		Iov: &unix.Iovec{Base: &length[0], Len: uint64(len(length))}, Iovlen: 1,
		Control: &rights[0], Controllen: uint64(len(rights)),
	}
	return message, (*int32)(unsafe.Pointer(&rights[unix.CmsgLen(0)]))
}
