package sandbox

import "golang.org/x/sys/unix"

// stackBytes is also what glibc reserves for each thread, so it cannot be unlimited, which means 2 MiB.
const stackBytes = 256 << 20

func inheritedOnThisSystem() []inheritedLimit {
	return []inheritedLimit{
		{resource: unix.RLIMIT_MEMLOCK, value: 64 << 10},
		{resource: unix.RLIMIT_MSGQUEUE, value: 819200},
		{resource: unix.RLIMIT_NICE, value: 0},
		{resource: unix.RLIMIT_RTPRIO, value: 0},
		{resource: unix.RLIMIT_RSS, value: unix.RLIM_INFINITY},
		{resource: unix.RLIMIT_LOCKS, value: unix.RLIM_INFINITY},
		{resource: unix.RLIMIT_RTTIME, value: unix.RLIM_INFINITY},
	}
}
