package seccomp

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// decideFile gives a program without a view two things that one would: modes and
// times in its scratch folder, and a /dev/shm, which Python's multiprocessing
// needs. Names in /dev/shm stand for names in the scratch folder.
func (b *Broker) decideFile(n *notification) response {
	a := n.args
	switch n.number {
	case sysOpen:
		return b.open(n, a[0], int(a[1]))
	case unix.SYS_OPENAT:
		return b.open(n, a[1], int(a[2]))
	case sysLink:
		return b.link(n, a[0], a[1])
	case unix.SYS_LINKAT:
		return b.link(n, a[1], a[3])
	case sysUnlink:
		return b.unlink(n, a[0])
	case unix.SYS_UNLINKAT:
		return b.unlink(n, a[1])
	case sysChmod:
		return b.change(n, unix.AT_FDCWD, a[0], chmod(a[1]))
	case unix.SYS_FCHMOD:
		return b.change(n, int32(a[0]), 0, chmod(a[1]))
	case unix.SYS_FCHMODAT:
		return b.change(n, int32(a[0]), a[1], chmod(a[2]))
	case unix.SYS_UTIMENSAT:
		return b.change(n, int32(a[0]), a[1], func(path string) error { return n.setTimes(path, a[2]) })
	}
	return outcome(unix.ENOSYS)
}

// read copies the caller's memory at address into buf, as far as it is mapped.
func (n *notification) read(address uint64, buf []byte) []byte {
	local := []unix.Iovec{{Base: &buf[0], Len: uint64(len(buf))}}
	count, _ := unix.ProcessVMReadv(int(n.pid), local, []unix.RemoteIovec{{Base: uintptr(address), Len: len(buf)}}, 0)
	return buf[:max(count, 0)]
}

func (n *notification) path(address uint64) (path string, ok bool) {
	text, _, ok := bytes.Cut(n.read(address, make([]byte, unix.PathMax)), []byte{0})
	return string(text), ok
}

// shm returns the file that stands for the path at address, if that is in /dev/shm.
func (b *Broker) shm(n *notification, address uint64) (path string, ok bool) {
	path, ok = n.path(address)
	name, found := strings.CutPrefix(path, "/dev/shm/")
	if !ok || !found || name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
		return "", false
	}
	return b.Scratch + "/" + name, true
}

func (b *Broker) open(n *notification, address uint64, flags int) response {
	path, ok := b.shm(n, address)
	if !ok {
		return proceed()
	}
	flags &= unix.O_CREAT | unix.O_EXCL | unix.O_TRUNC
	fd, err := unix.Open(path, flags|unix.O_RDWR|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return outcome(err)
	}
	defer unix.Close(fd)
	addfd := struct {
		id                              uint64
		flags, source, target, newFlags uint32
	}{id: n.id, source: uint32(fd), newFlags: unix.O_CLOEXEC}
	theirs, err := b.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&addfd))
	if err != nil {
		return outcome(err)
	}
	return response{value: int64(theirs)}
}

func (b *Broker) link(n *notification, oldAddress, newAddress uint64) response {
	oldPath, oldOK := b.shm(n, oldAddress)
	newPath, newOK := b.shm(n, newAddress)
	if !oldOK || !newOK {
		return proceed()
	}
	return outcome(unix.Link(oldPath, newPath))
}

func (b *Broker) unlink(n *notification, address uint64) response {
	path, ok := b.shm(n, address)
	if !ok {
		return proceed()
	}
	return outcome(unix.Unlink(path))
}

// change applies a change to the file that the caller names by a descriptor and
// an optional path, if the program may change it. The file is held open from
// the check to the change, so that it cannot be swapped for another.
func (b *Broker) change(n *notification, dirfd int32, address uint64, apply func(path string) error) response {
	path := fmt.Sprintf("/proc/%d/fd/%d", n.pid, dirfd)
	if dirfd == unix.AT_FDCWD {
		path = fmt.Sprintf("/proc/%d/cwd", n.pid)
	}
	if address != 0 {
		name, ok := n.path(address)
		switch {
		case !ok:
			return outcome(unix.EFAULT)
		case strings.HasPrefix(name, "/"):
			path = name
		default:
			path += "/" + name
		}
	}
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return outcome(err)
	}
	defer unix.Close(fd)
	held := fmt.Sprintf("/proc/self/fd/%d", fd)
	if actual, err := os.Readlink(held); err != nil || !b.mayChange(actual) {
		return outcome(unix.EPERM)
	}
	return outcome(apply(held))
}

func (b *Broker) mayChange(path string) bool {
	return strings.HasPrefix(path, b.Scratch+"/") || b.Output != "" && strings.HasPrefix(path, b.Output+"/")
}

func chmod(mode uint64) func(string) error {
	return func(path string) error { return unix.Chmod(path, uint32(mode)&0o777) }
}

func (n *notification) setTimes(path string, address uint64) error {
	if address == 0 {
		return unix.UtimesNano(path, nil)
	}
	var times [2]unix.Timespec
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&times)), unsafe.Sizeof(times))
	if len(n.read(address, raw)) < len(raw) {
		return unix.EFAULT
	}
	return unix.UtimesNano(path, times[:])
}
