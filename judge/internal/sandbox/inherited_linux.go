package sandbox

import "golang.org/x/sys/unix"

// stackBytes is also what glibc reserves for each thread, so it cannot be unlimited, which means 2 MiB.
const stackBytes = 256 << 20

func inheritedOnThisSystem() []inheritedLimit {
	return []inheritedLimit{
		{unix.RLIMIT_MEMLOCK, 64 << 10, ""},
		{unix.RLIMIT_MSGQUEUE, 819200, ""},
		{unix.RLIMIT_NICE, 0, ""},
		{unix.RLIMIT_RTPRIO, 0, ""},
		{unix.RLIMIT_RSS, unix.RLIM_INFINITY, ""},
		{unix.RLIMIT_LOCKS, unix.RLIM_INFINITY, ""},
		{unix.RLIMIT_RTTIME, unix.RLIM_INFINITY, ""},
	}
}
