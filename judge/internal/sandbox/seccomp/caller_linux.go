package seccomp

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// read copies the caller's memory at address into buf, as far as it is mapped.
func (n *notification) read(address uint64, buf []byte) []byte {
	local := []unix.Iovec{{Base: unsafe.SliceData(buf), Len: uint64(len(buf))}}
	count, _ := unix.ProcessVMReadv(int(n.pid), local, []unix.RemoteIovec{{Base: uintptr(address), Len: len(buf)}}, 0)
	return buf[:max(count, 0)]
}

func (n *notification) write(address uint64, data []byte) error {
	local := []unix.Iovec{{Base: unsafe.SliceData(data), Len: uint64(len(data))}}
	_, err := unix.ProcessVMWritev(int(n.pid), local, []unix.RemoteIovec{{Base: uintptr(address), Len: len(data)}}, 0)
	return err
}

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// path is empty if it cannot be read.
func (n *notification) path(address uint64) string {
	var buf [unix.PathMax]byte
	if text, _, ok := bytes.Cut(n.read(address, buf[:]), []byte{0}); ok {
		return string(text)
	}
	return ""
}

// descriptor is the link in /proc to one of the caller's descriptors, or to its working folder.
func (n *notification) descriptor(fd uint64) string {
	if int32(fd) == unix.AT_FDCWD {
		return fmt.Sprintf("/proc/%d/cwd", n.pid)
	}
	return fmt.Sprintf("/proc/%d/fd/%d", n.pid, int32(fd))
}

func ownDescriptor(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// procNumber reads the number after a label in one of a process's files in /proc. It is 0 if there is none.
func procNumber(pid int, file, label string) int {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, rest, _ := bytes.Cut(text, []byte("\n"+label+":\t"))
	digits, _, _ := bytes.Cut(rest, []byte("\n"))
	number, _ := strconv.ParseInt(string(digits), 0, 0)
	return int(number)
}

// anyNumber asks give for a new descriptor.
const anyNumber = -1

// give passes the caller a descriptor, under a number that it then returns.
func (b *Broker) give(n *notification, fd, number, flags int) (int, error) {
	addfd := struct {
		id                              uint64
		flags, source, target, newFlags uint32
	}{id: n.id, source: uint32(fd), newFlags: uint32(flags & unix.O_CLOEXEC)}
	if number != anyNumber {
		addfd.flags, addfd.target = unix.SECCOMP_ADDFD_FLAG_SETFD, uint32(number)
	}
	theirs, err := b.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&addfd))
	return int(theirs), err
}
