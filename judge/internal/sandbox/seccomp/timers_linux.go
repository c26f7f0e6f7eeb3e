package seccomp

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// ListsTimers reports whether the kernel says which signal each POSIX timer sends.
func ListsTimers() bool { return unix.Access("/proc/self/timers", unix.F_OK) == nil }

// mayArm refuses a timer that could wake a paused program. A timer keeps its
// signal, and its id is not given out again.
func mayArm(n *notification) error {
	list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/timers", n.pid))
	_, entry, found := strings.Cut(string(list), fmt.Sprintf("ID: %d\nsignal: ", int32(n.args[0])))
	switch {
	case !found:
		return unix.EINVAL
	case strings.HasPrefix(entry, fmt.Sprintf("%d/", unix.SIGCONT)):
		return unix.EPERM
	}
	return nil
}
