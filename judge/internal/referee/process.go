package referee

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/text"
)

const (
	// tick is how often a waiting judge looks for cancellation and exit.
	tick = 50 * time.Millisecond
	// longestTick is the most that one look is charged, so that a stopped
	// judge or a sleeping laptop is not taken for a hung referee.
	longestTick = 10 * tick

	stderrBytes = 2 << 10
	readBytes   = 64 << 10
)

// A process is a running referee. Unlike a bot, it has no lines to spare:
// each one is a message.
type process struct {
	ctx      context.Context
	child    *sandbox.Process
	command  string
	patience time.Duration

	sent    []byte // the judge's last line
	unsent  []byte // the part of it that is not written yet
	waited  time.Duration
	charged time.Time

	stdout, stderr         []byte // unread lines; the last stderrBytes
	stdoutDone, stderrDone bool
	chunk                  [readBytes]byte
}

func startProcess(ctx context.Context, box *sandbox.Sandbox, program *sandbox.Program, patience time.Duration) (*process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	child, err := box.Start(program)
	if err != nil {
		return nil, fmt.Errorf("starting the referee: %w", err)
	}
	words := []string{filepath.Base(program.Argv[0])}
	for _, word := range program.Argv[1:] {
		words = append(words, strings.TrimPrefix(word, program.Dir+string(filepath.Separator)))
	}
	return &process{ctx: ctx, child: child, command: text.Clip(text.Command(words...), quoteBytes), patience: patience}, nil
}

func (p *process) close() { p.child.Close() }

// send queues a line and starts the deadline for its answer.
func (p *process) send(line []byte) {
	p.sent, p.unsent = line, append(line, '\n')
	p.waited, p.charged = 0, time.Now()
}

// receive returns the next line that is not blank. Neither it nor any other
// output extends the deadline.
func (p *process) receive() ([]byte, error) {
	for searched, exited := 0, false; ; {
		if err := p.ctx.Err(); err != nil {
			return nil, err
		}
		now := time.Now()
		p.waited, p.charged = p.waited+min(now.Sub(p.charged), longestTick), now
		if p.waited > p.patience {
			return nil, p.hung()
		}
		if end := bytes.IndexByte(p.stdout[searched:], '\n'); end >= 0 {
			line := bytes.TrimSpace(bytes.TrimPrefix(p.stdout[:searched+end], []byte("\ufeff")))
			p.stdout, searched = p.stdout[searched+end+1:], 0
			if len(line) == 0 {
				continue
			}
			if len(p.unsent) > 0 && !p.write() {
				return nil, p.outOfTurn(line)
			}
			return line, nil
		}
		if searched = len(p.stdout); searched > maxLineBytes {
			wrong := mistake("end each message with a newline, and send fewer or smaller frames", "wrote more than %s without a newline", text.Bytes(maxLineBytes))
			wrong.Line = string(p.stdout[:2*quoteBytes])
			return nil, p.blame(wrong)
		}
		// What it wrote just before it exited is still in the pipe.
		if exited = exited || p.child.Exited(); exited {
			if !p.readStdout() {
				return nil, p.crashed()
			}
		} else if err := p.exchange(); err != nil {
			return nil, err
		}
	}
}

// checkIdle keeps a line that follows one game's result out of the next game.
func (p *process) checkIdle() error {
	p.readStdout()
	if line, _, _ := bytes.Cut(bytes.TrimSpace(p.stdout), []byte("\n")); len(line) > 0 {
		return p.outOfTurn(line)
	}
	return nil
}

// exchange writes what it can, and waits up to a tick for output.
func (p *process) exchange() error {
	watched := make([]unix.PollFd, 0, 3)
	if len(p.unsent) > 0 && !p.write() {
		watched = append(watched, unix.PollFd{Fd: int32(p.child.Stdin), Events: unix.POLLOUT})
	}
	if !p.stdoutDone {
		watched = append(watched, unix.PollFd{Fd: int32(p.child.Stdout), Events: unix.POLLIN})
	}
	if !p.stderrDone {
		watched = append(watched, unix.PollFd{Fd: int32(p.child.Stderr), Events: unix.POLLIN})
	}
	if _, err := unix.Poll(watched, int(tick.Milliseconds())); err != nil && err != unix.EINTR {
		return fmt.Errorf("waiting for the referee: %w", err)
	}
	for _, w := range watched {
		switch {
		case w.Revents == 0:
		case int(w.Fd) == p.child.Stdout:
			p.readStdout()
		case int(w.Fd) == p.child.Stderr:
			p.readStderr()
		}
	}
	return nil
}

// write reports whether nothing is left to write.
func (p *process) write() bool {
	n, err := unix.Write(p.child.Stdin, p.unsent)
	switch err {
	case nil:
		p.unsent = p.unsent[n:]
	case unix.EAGAIN, unix.EINTR:
	default:
		p.unsent = nil // it has closed stdin, and its exit or its silence will say more
	}
	return len(p.unsent) == 0
}

func (p *process) readStdout() bool { return p.read(p.child.Stdout, &p.stdout, &p.stdoutDone) }

func (p *process) readStderr() bool {
	more := p.read(p.child.Stderr, &p.stderr, &p.stderrDone)
	p.stderr = p.stderr[max(0, len(p.stderr)-stderrBytes):]
	return more
}

// read reports whether there was anything to read.
func (p *process) read(fd int, into *[]byte, done *bool) bool {
	n, err := unix.Read(fd, p.chunk[:])
	if n <= 0 {
		*done = err != unix.EAGAIN && err != unix.EINTR
		return false
	}
	*into = append(*into, p.chunk[:n]...)
	return true
}

func (p *process) outOfTurn(line []byte) error {
	wrong := mistake("after a declaration, an ask or a result, write nothing until the judge's next line has been read", "wrote out of turn")
	wrong.Line = string(line)
	return p.blame(wrong)
}

func (p *process) hung() error {
	wrong := mistake("end each message with a newline and flush stdout; read a line only after a declaration, an ask or a result, since retire gets no answer; look for an endless loop",
		"did not answer within %s", p.patience)
	wrong.Line = string(p.stdout[:min(len(p.stdout), 2*quoteBytes)])
	return p.blame(wrong)
}

func (p *process) crashed() error {
	exit, err := p.child.Kill()
	if err != nil {
		return fmt.Errorf("ending the referee: %w", err)
	}
	fix := "run its command by hand to see why"
	switch {
	case exit.Status == "exit status 0":
		fix = "end each message with a newline, and keep reading after a result: one process referees many games, until stdin closes"
	case bytes.HasPrefix(p.sent, []byte(`{"type":"replies"`)):
		fix = "check each reply before using it: it is null from a retired seat, and otherwise may lack any key or hold any JSON value; retire a seat whose reply is illegal"
	case bytes.HasPrefix(p.sent, []byte(`{"type":"play"`)):
		fix = "mend it; typing it a hello and then the line above will show the failure again"
	}
	wrong := mistake(fix, "stopped without answering (%s)", exit.Status)
	wrong.Line = string(p.stdout[:min(len(p.stdout), 2*quoteBytes)])
	return p.blame(wrong)
}

// blame completes an error with what the process was told and last said.
func (p *process) blame(wrong *Error) error {
	if err := p.ctx.Err(); err != nil {
		return err // whatever stopped the judge may have stopped the referee first
	}
	const pipeChunks = 16 // enough to empty a pipe, and an end if it is being flooded
	for i := 0; i < pipeChunks && p.readStderr(); i++ {
	}
	stderr := p.stderr
	if _, whole, cut := bytes.Cut(stderr, []byte("\n")); cut && len(stderr) == stderrBytes && len(whole) > 0 {
		stderr = whole
	}
	wrong.Command, wrong.Sent, wrong.Stderr = p.command, string(p.sent), string(stderr)
	return wrong
}
