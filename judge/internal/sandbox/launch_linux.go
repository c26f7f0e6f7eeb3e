package sandbox

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// executable still leads to this program after its file has been replaced.
func executable() (string, error) { return "/proc/self/exe", nil }

func namespaceAttempts() []*syscall.SysProcAttr {
	const namespaces = unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC
	uid, gid := os.Geteuid(), os.Getegid()
	asUser := &syscall.SysProcAttr{
		Cloneflags:  namespaces | unix.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SYS_PTRACE},
	}
	if uid == 0 {
		// In a user namespace, root could not reach bots in other users' folders.
		return []*syscall.SysProcAttr{{Cloneflags: namespaces}, asUser}
	}
	return []*syscall.SysProcAttr{asUser}
}

// How late, in nanoseconds, the kernel may fire a timer.
const (
	usualTimerSlack      = 50_000
	supervisorTimerSlack = 1_000_000
)

// startWithTimerSlack starts a Go program with lax timers. While any thread is in a system
// call, as a slot always is, its runtime would otherwise wake every few dozen
// microseconds, which costs as much as all the supervisor's starts.
func startWithTimerSlack(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	unix.Prctl(unix.PR_SET_TIMERSLACK, supervisorTimerSlack, 0, 0, 0)
	defer unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0) // 0 restores the thread's default
	return cmd.Start()
}
