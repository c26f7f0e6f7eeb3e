package seccomp

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// arm64 lacks the older forms of openat, linkat, unlinkat and fchmodat. These
// numbers are reserved for calls that it never had.
const (
	sysOpen = unix.SYS_ARCH_SPECIFIC_SYSCALL + iota
	sysLink
	sysUnlink
	sysChmod
)

func harmlessOnThisArch() []uint32 { return nil }
