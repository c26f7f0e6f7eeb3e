package proc

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/advice"
	"botarena/judge/internal/game"
	"botarena/judge/internal/sandbox/affinity"
)

// A Call is one line to a program and the wait for its reply.
type Call struct {
	Conn *Conn
	Line []byte // with its newline; empty just waits for the next reply
	// Allowed covers writing the line and reading the reply.
	Allowed time.Duration
	// Limit names Allowed in a timeout, as in "its startup limit (10s)".
	Limit string
	// Last closes stdin after the line and waits for the program's output to
	// end, not for a reply. It never gives a fault.
	Last bool

	// Exchange sets either Reply or Fault, after which Conn is closed.
	Reply []byte
	Fault *game.Fault
	// Evidence comes with a Fault whose cause is for package advice to find.
	Evidence *advice.Evidence
	// Took is the time to charge, at most Allowed.
	Took time.Duration

	done       bool
	watch      stopwatch
	closedAt   time.Duration // on the stopwatch, when stdout ended
	terminated bool          // the program was ended by SIGTERM
}

// A Group is the programs of one game.
type Group struct {
	// Conns may hold nils.
	Conns []*Conn
	// PauseOthersAfter is how long an exchange lasts before the programs that are not
	// being waited for are paused, and the others get all the Cores and have their
	// CPU time watched. Quicker exchanges would take several times as long with that.
	PauseOthersAfter time.Duration
	Cores            affinity.Set
	// OnClear, if set, moves whatever else is on the cores out of the way.
	OnClear func()

	fds    []unix.PollFd
	owners []*Conn
}

const (
	// tick is how often a long wait looks at the context and the programs.
	tick = 20 * time.Millisecond
	// exitWait is how long a program has to exit once its stdout has ended.
	exitWait = time.Second
)

// Exchange makes calls to distinct programs of the group, all at once, and
// returns when each is settled. An error is the context's, or Spoiled.
func (g *Group) Exchange(ctx context.Context, calls ...*Call) error {
	for _, conn := range g.Conns {
		if conn != nil && conn.Crowded() && !awaited(conn, calls) {
			conn.Pause()
		}
	}
	clock := newStallDetector()
	defer clock.stop()
	for _, call := range calls {
		// A new program's usage starts from zero, which saves asking for it. And a
		// crowded one is measured only while paused, on its own cores.
		call.watch.watching, call.Conn.asked = !call.Conn.asked, true
		if call.Conn.paused && call.Conn.Crowded() {
			call.watch.note(call.Conn.pausedAt)
		}
		call.Conn.Resume()
		call.Line = call.Conn.write(call.Line)
		if call.Last {
			call.Conn.process.CloseStdin()
		}
		call.collect()
	}
	for waited := time.Duration(0); slices.ContainsFunc(calls, (*Call).pending); {
		if err := ctx.Err(); err != nil {
			return err
		}
		wait := g.nextWait(calls, waited)
		if err := g.poll(calls, wait, waited >= g.PauseOthersAfter); err != nil {
			return &Spoiled{Cause: err}
		}
		step, err := clock.nextStep(wait)
		if err != nil {
			return err
		}
		waited += step.attended
		for _, call := range calls {
			if call.pending() {
				call.watch.advance(step)
				if err := call.examine(waited >= g.PauseOthersAfter); err != nil {
					return err
				}
			}
		}
		if waited >= g.PauseOthersAfter && slices.ContainsFunc(calls, (*Call).pending) {
			g.Clear(calls...)
			clock.watchQueue()
		}
	}
	if slices.ContainsFunc(calls, func(call *Call) bool { return call.terminated }) {
		return awaitShutdown(ctx)
	}
	return nil
}

func (c *Call) pending() bool { return !c.done }

// Computed is the CPU time that a settled call took once it was slow enough to be watched.
func (c *Call) Computed() time.Duration { return c.watch.cpu }

// Excused is the time that the machine kept a settled call waiting.
func (c *Call) Excused() time.Duration { return c.watch.elapsed - c.watch.charged() }

// awaitShutdown gives the judge a moment to get its own signal. A cluster or a
// shutdown signals every process at once, and that is no bot's crash.
func awaitShutdown(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-time.After(200 * time.Millisecond):
	}
	return ctx.Err()
}

func (g *Group) nextWait(calls []*Call, waited time.Duration) time.Duration {
	wait := tick
	if waited < g.PauseOthersAfter {
		wait = g.PauseOthersAfter - waited
	}
	for _, call := range calls {
		if call.pending() {
			wait = min(wait, call.watch.remaining(call.Allowed))
			if call.Conn.stdoutClosed {
				wait = 0
			}
		}
	}
	return max(wait, time.Millisecond).Round(time.Millisecond)
}

// poll waits until some pipe is ready, and moves what it can through them.
// The output of programs that are not awaited is left until the exchange is slow.
func (g *Group) poll(calls []*Call, wait time.Duration, slow bool) error {
	g.fds, g.owners = g.fds[:0], g.owners[:0]
	watch := func(conn *Conn, fd int, events int16) {
		g.fds, g.owners = append(g.fds, unix.PollFd{Fd: int32(fd), Events: events}), append(g.owners, conn)
	}
	for _, conn := range g.Conns {
		if conn == nil || !slow && !awaited(conn, calls) {
			continue
		}
		if !conn.stdoutClosed && !conn.stdout.full() {
			watch(conn, conn.process.Stdout, unix.POLLIN)
		}
		if !conn.stderrClosed {
			watch(conn, conn.process.Stderr, unix.POLLIN)
		}
	}
	readable := len(g.fds)
	for _, call := range calls {
		if call.writing() {
			watch(call.Conn, call.Conn.process.Stdin, unix.POLLOUT)
		}
	}
	var err error
	if slow {
		_, err = unix.Poll(g.fds, int(wait.Milliseconds()))
	} else {
		err = pollBriefly(g.fds, wait)
	}
	if err != nil && err != unix.EINTR {
		return err
	}
	for i, fd := range g.fds[:readable] {
		if fd.Revents != 0 {
			g.owners[i].read(int(fd.Fd))
		}
	}
	for _, call := range calls {
		if call.writing() {
			call.Line = call.Conn.write(call.Line)
		}
	}
	return nil
}

func (c *Call) writing() bool { return c.pending() && !c.Last && len(c.Line) > 0 }

func awaited(conn *Conn, calls []*Call) bool {
	return slices.ContainsFunc(calls, func(call *Call) bool { return call.Conn == conn && call.pending() })
}

// Clear gives the awaited programs all the group's cores, and pauses the others.
func (g *Group) Clear(calls ...*Call) {
	if g.OnClear != nil {
		g.OnClear()
	}
	for _, conn := range g.Conns {
		switch {
		case conn == nil || conn.stdoutClosed && conn.stderrClosed:
		case awaited(conn, calls):
			conn.Bind(g.Cores)
		default:
			conn.Pause()
		}
	}
}

// collect settles the call if what it waits for has come.
func (c *Call) collect() bool {
	conn := c.Conn
	if c.Last {
		c.done = conn.stdoutClosed && conn.stderrClosed
	} else if len(c.Line) == 0 {
		c.Reply = conn.stdout.take()
		c.done = c.Reply != nil
	}
	return c.done
}

// examine settles a pending call if it can be. Slow says that the exchange has
// lasted long enough to be worth looking at the program itself.
func (c *Call) examine(slow bool) error {
	conn := c.Conn
	if c.collect() {
		c.Took = min(c.watch.final(conn, slow), c.Allowed)
		return nil
	}
	if c.Last {
		c.done = c.watch.expired(conn, c.Allowed, slow) != running
		return nil
	}
	if conn.stdout.full() && conn.stdout.peek() == nil {
		return c.fail(overlong(conn))
	}
	if conn.stdoutClosed && c.closedAt == 0 {
		c.closedAt = c.watch.attended
	}
	if (slow || conn.stdoutClosed) && conn.process.Exited() {
		return c.takeLastReply()
	}
	if conn.stdoutClosed {
		if c.watch.attended-c.closedAt < exitWait {
			return nil
		}
		return c.fail(closedStdout())
	}
	verdict := c.watch.expired(conn, c.Allowed, slow)
	if verdict == running {
		return nil
	}
	// The reply, or news of its end, may have come while the judge was reading its usage.
	if conn.drain(); c.collect() {
		c.Took = c.Allowed
		return nil
	}
	if conn.process.Exited() {
		return c.takeLastReply()
	}
	return c.fail(timedOut(c, verdict))
}

// takeLastReply takes the reply of a program that has exited, if it left one.
func (c *Call) takeLastReply() error {
	conn := c.Conn
	conn.drain()
	if conn.stdout.peek() == nil && json.Valid(trim(conn.stdout.buffer)) {
		conn.stdout.write([]byte("\n"))
	}
	if c.Line = nil; c.collect() {
		c.Took = min(c.watch.attended, c.Allowed)
		return nil
	}
	return c.fail(nil)
}

// fail closes the program. Without a fault, the way it ended makes one.
func (c *Call) fail(fault *game.Fault) error {
	exit, err := c.Conn.Close()
	if fault == nil || exit.Exceeded != "" {
		c.Evidence = &advice.Evidence{Exit: exit, Stderr: c.Conn.Stderr()}
		fault = &game.Fault{Kind: game.Crash, What: fmt.Sprintf("it ended without replying (%s)", exit.Status())}
	}
	c.terminated = exit.EndedBy(unix.SIGTERM)
	c.done, c.Fault, c.Took = true, fault, min(c.watch.charged(), c.Allowed)
	if err != nil {
		return err
	}
	if short := c.Conn.process.Shortage(c.Conn.began); short != nil {
		return &Spoiled{Cause: short}
	}
	return nil
}
