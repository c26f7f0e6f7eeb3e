// Package landlock builds Landlock rulesets as descriptors, for a child process
// to enforce on itself.
package landlock

import (
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Rights is a set of things that may be done to files.
type Rights uint64

const (
	List Rights = unix.LANDLOCK_ACCESS_FS_READ_DIR
	Read Rights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE | List
	// Write is every change to a file or folder, up to those of ABI 3.
	Write Rights = (unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1) &^ Read

	// ofFiles are the rights that a rule may give to what is not a folder.
	ofFiles Rights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
)

// The ABI versions that brought each ability.
const (
	abiRefer    = 2
	abiTruncate = 3
	ABISignals  = 6
)

// ABI returns the kernel's Landlock version, or 0 if it has none.
func ABI() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

// A Ruleset denies some rights everywhere but where they are allowed. Whoever
// enforces one also loses the right to trace or inspect other processes.
type Ruleset struct {
	FD     int
	denied Rights
}

// New returns a ruleset that denies rights, as far as that ABI knows them, and
// from ABISignals on, signals to other processes.
func New(abi int, denied Rights) (*Ruleset, error) {
	if abi < abiRefer {
		denied &^= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if abi < abiTruncate {
		denied &^= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: uint64(denied)}
	if abi >= ABISignals {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	fd, _, errno := unix.RawSyscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return nil, os.NewSyscallError("landlock_create_ruleset", errno)
	}
	return &Ruleset{FD: int(fd), denied: denied}, nil
}

// Allow grants rights at and below each path that can be reached.
func (r *Ruleset) Allow(rights Rights, paths ...string) error {
	for _, path := range paths {
		fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		switch err {
		case nil:
		case unix.ENOENT, unix.ENOTDIR, unix.EACCES, unix.ELOOP:
			continue
		default:
			return &os.PathError{Op: "open", Path: path, Err: err}
		}
		errno := r.add(fd, rights)
		if errno == unix.EINVAL {
			errno = r.add(fd, rights&ofFiles)
		}
		unix.Close(fd)
		if errno != 0 && errno != unix.ENOMSG { // ENOMSG: no right was left to grant
			return &os.PathError{Op: "landlock_add_rule", Path: path, Err: errno}
		}
	}
	return nil
}

// A Held is a path that stays open, which makes a rule for it several times cheaper.
type Held struct {
	fd     int
	rights Rights // that suit its kind
}

// maxHeld bounds the descriptors that Hold takes.
const maxHeld = 40

// Hold opens paths for as long as this process lives, and returns the rest. Those
// include the files in /etc, which an upgrade replaces.
func Hold(paths []string) (held []Held, rest []string) {
	for _, path := range paths {
		info, err := os.Lstat(path)
		h := Held{-1, Read | Write}
		if err == nil && len(held) < maxHeld && (info.IsDir() || !strings.HasPrefix(path, "/etc/")) {
			h.fd, _ = unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		}
		if h.fd < 0 {
			rest = append(rest, path)
			continue
		}
		if !info.IsDir() {
			h.rights = ofFiles
		}
		held = append(held, h)
	}
	return held, rest
}

// AllowHeld is Allow for paths that are held.
func (r *Ruleset) AllowHeld(rights Rights, held []Held) error {
	for _, h := range held {
		if errno := r.add(h.fd, rights&h.rights); errno != 0 {
			return os.NewSyscallError("landlock_add_rule", errno)
		}
	}
	return nil
}

func (r *Ruleset) add(fd int, rights Rights) unix.Errno {
	rule := unix.LandlockPathBeneathAttr{Allowed_access: uint64(rights & r.denied), Parent_fd: int32(fd)}
	_, _, errno := unix.RawSyscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(r.FD), unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	return errno
}

// Close releases the descriptor.
func (r *Ruleset) Close() { unix.Close(r.FD) }
