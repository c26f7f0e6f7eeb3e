package sandbox

import (
	"time"

	"golang.org/x/sys/unix"
)

var readPipe, writePipe = unix.Read, unix.Write

func pollBriefly(fds []unix.PollFd, wait time.Duration) error {
	_, err := unix.Poll(fds, int(wait.Milliseconds()))
	return err
}
