package machine

import "golang.org/x/sys/unix"

const clockAwake, clockSinceBoot = unix.CLOCK_MONOTONIC, unix.CLOCK_BOOTTIME
