package sandbox

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/descriptor"
)

// serve runs programs on a lane, one after another, until the judge closes it.
func (s *supervisor) serve(lane link) {
	for {
		var r request
		streams, err := lane.receive(&r)
		if err != nil {
			return
		}
		if r.Op != opStart {
			continue // it was meant for a program that has ended
		}
		c, err := s.start(r, streams)
		descriptor.Close(streams...)
		if status, ok := notExecutable(err); ok {
			lane.send(reply{Exit: &Exit{Status: status}})
			continue
		} else if err != nil {
			lane.send(reply{Failure: failureOf(err)})
			continue
		}
		lane.send(reply{Scratch: verbatim(c.scratch)})
		g := guard{cell: c, lane: lane, memory: c.limits.Memory, memoryOnly: s.Off}
		exit := g.finish(g.watch())
		lane.send(reply{Exit: &exit})
		c.release()
	}
}

func (s *supervisor) start(r request, streams []int) (*cell, error) {
	in, err := s.inmate(r)
	if err != nil {
		return nil, err
	}
	if len(streams) != 3 {
		return nil, os.NewSyscallError("recvmsg", unix.EMFILE)
	}
	c, err := s.jailer.start(in, streams, r.Core)
	if err != nil {
		return nil, err
	}
	c.limits = in.limits
	if c.ended, err = c.tree.Watch(); err != nil {
		c.tree.Kill()
		c.release()
		return nil, err
	}
	c.onRelease(func() { descriptor.Close(c.ended) })
	return c, nil
}

// notExecutable tells a program that cannot be executed from a machine that has
// run out of something.
func notExecutable(err error) (status string, ok bool) {
	call, ok := errors.AsType[*os.SyscallError](err)
	switch {
	case !ok || isShortage(err):
	case call.Syscall == "execve":
		return "could not be started: " + call.Err.Error(), true
	case call.Syscall == "chdir":
		return "could not be started in its folder: " + call.Err.Error(), true
	}
	return "", false
}

func isShortage(err error) bool {
	errno, _ := errors.AsType[unix.Errno](err)
	return errno == unix.EAGAIN || errno == unix.ENOMEM || errno == unix.EMFILE || errno == unix.ENFILE || errno == unix.ENOSPC
}
