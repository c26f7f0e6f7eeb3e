package sandbox

import (
	"io"
	"time"

	"golang.org/x/sys/unix"
)

// A Stream is one of a program's three.
type Stream int

const (
	Stdin Stream = iota
	Stdout
	Stderr
)

func (p *Process) descriptorOf(s Stream) int { return [...]int{p.Stdin, p.Stdout, p.Stderr}[s] }

// Read takes what stdout or stderr holds now, which may be nothing. At its end, it returns io.EOF.
func (p *Process) Read(s Stream, into []byte) (int, error) {
	n, err := readPipe(p.descriptorOf(s), into)
	switch {
	case err == unix.EAGAIN || err == unix.EINTR:
		return 0, nil
	case n <= 0:
		return 0, io.EOF
	}
	return n, nil
}

// Write sends as much as stdin takes now. An error means that it is closed.
func (p *Process) Write(data []byte) (int, error) {
	n, err := writePipe(p.Stdin, data)
	if err == unix.EAGAIN || err == unix.EINTR {
		err = nil
	}
	return max(n, 0), err
}

// A Poller waits for any of some streams. Its zero value has none.
type Poller struct{ fds []unix.PollFd }

// Reset takes its streams away.
func (w *Poller) Reset() { w.fds = w.fds[:0] }

// Add gives it another stream.
func (w *Poller) Add(p *Process, s Stream) {
	events := int16(unix.POLLIN)
	if s == Stdin {
		events = unix.POLLOUT
	}
	w.fds = append(w.fds, unix.PollFd{Fd: int32(p.descriptorOf(s)), Events: events})
}

// Wait returns once a stream is ready, or the time is up, or perhaps sooner.
// Brief says that one is likely to be ready at once.
func (w *Poller) Wait(most time.Duration, brief bool) (err error) {
	if brief {
		err = pollBriefly(w.fds, most)
	} else {
		_, err = unix.Poll(w.fds, int(most.Milliseconds()))
	}
	if err == unix.EINTR {
		return nil
	}
	return err
}

// Ready reports whether Wait found a stream ready. They count from 0, as they were added.
func (w *Poller) Ready(stream int) bool { return w.fds[stream].Revents != 0 }
