package sandbox

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/text"
)

const usualUmask = 0o022

// An inheritedLimit is set once, on the supervisor, for all that it starts.
type inheritedLimit struct {
	resource int
	value    uint64
	// option is ulimit's, for a limit that a working program could meet.
	option string
}

// setInherited replaces what the judge's shell would hand down to programs. It
// returns a warning if the shell has put a limit out of reach.
func setInherited() (warning string) {
	unix.Umask(usualUmask)
	var low []string
	for _, l := range append([]inheritedLimit{
		{unix.RLIMIT_STACK, stackBytes, "-Hs"},
		{unix.RLIMIT_AS, unix.RLIM_INFINITY, "-Hv"},
		{unix.RLIMIT_DATA, unix.RLIM_INFINITY, "-Hd"},
		{unix.RLIMIT_CPU, unix.RLIM_INFINITY, "-Ht"},
		{unix.RLIMIT_FSIZE, unix.RLIM_INFINITY, "-Hf"},
		{unix.RLIMIT_CORE, 0, ""},
	}, inheritedOnThisSystem()...) {
		// A program may raise a limit that can matter, as many do with the stack.
		hard := l.value
		if l.option != "" {
			hard = unix.RLIM_INFINITY
		}
		if syscall.Setrlimit(l.resource, &syscall.Rlimit{Cur: l.value, Max: hard}) == nil {
			continue
		}
		var held syscall.Rlimit
		syscall.Getrlimit(l.resource, &held)
		held.Cur = min(held.Max, l.value)
		syscall.Setrlimit(l.resource, &held)
		if held.Cur < l.value && l.option != "" {
			low = append(low, "`ulimit "+l.option+"`")
		}
	}
	var descriptors syscall.Rlimit
	if syscall.Getrlimit(unix.RLIMIT_NOFILE, &descriptors); descriptors.Max < maxDescriptors {
		low = append(low, "`ulimit -Hn`")
	}
	if low == nil {
		return ""
	}
	return fmt.Sprintf("this shell's %s is below what the judge gives bots, and only root can raise it, so a bot may fail here that plays elsewhere: use a shell without that limit", text.And(low))
}
