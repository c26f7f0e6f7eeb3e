package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

const (
	tryLimit  = time.Minute
	tryPoll   = 5 // milliseconds
	maxQuoted = 400
)

// Try runs a program that should just succeed. If it does not, the error says how
// it ended and what it said.
func (s *Sandbox) Try(ctx context.Context, program setup.Program) error {
	ctx, cancel := context.WithTimeoutCause(ctx, tryLimit, fmt.Errorf("it did not end in %v", tryLimit))
	defer cancel()
	defer s.Forget(&program)
	p, err := s.Start(&program, Limits{})
	if err != nil {
		return err
	}
	defer p.Close()
	p.CloseStdin()
	var said []byte
	buffer := make([]byte, 64<<10)
	for exited := false; !exited; {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		descriptor.Readable(int(p.slot), tryPoll)
		exited = p.Exited()
		for _, stream := range []int{p.Stdout, p.Stderr} {
			n, _ := unix.Read(stream, buffer)
			said = append(said, buffer[:max(n, 0)]...)
			said = said[max(len(said)-maxQuoted, 0):]
		}
	}
	exit, err := p.Kill()
	if err != nil || exit.Code == 0 {
		return err
	}
	if words := strings.Join(strings.Fields(string(said)), " "); words != "" {
		return fmt.Errorf("%s, after saying: %s", exit.Status(), text.Line(words))
	}
	return errors.New(exit.Status())
}
