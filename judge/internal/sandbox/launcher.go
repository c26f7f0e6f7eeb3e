package sandbox

import (
	"context"
	"time"

	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/setup"
)

// A Launcher is all that the engine needs of a way to run programs. Sandbox is one,
// and describes the methods.
type Launcher interface {
	Launch(cores affinity.Set, program *setup.Program, limits Limits) (Child, error)
	NewPoller() Poller
	Try(ctx context.Context, program setup.Program) error
	Protection() Protection
	Forget(program *setup.Program)
	Close() error
}

// A Child is a program that was launched, with its descendants. Process is one, and
// describes the methods.
type Child interface {
	Read(s Stream, into []byte) (int, error)
	Write(data []byte) (int, error)
	CloseStdin()

	Usage() Usage
	Tally() Usage
	Preloaded() time.Duration

	Pause()
	Resume()
	Bind(cores affinity.Set)
	NewGame() error

	Exited() bool
	Kill() (Exit, error)
	Shortage(since time.Time) error
	Close()
}

// A Stream is one of a program's three.
type Stream int

const (
	Stdin Stream = iota
	Stdout
	Stderr
)

// A Poller waits for any of some streams of its launcher's children.
type Poller interface {
	// Reset takes its streams away, and Add gives it another.
	Reset()
	Add(child Child, s Stream)
	// Wait returns once a stream is ready, or the time is up, or perhaps sooner.
	// Brief says that one is likely to be ready at once.
	Wait(most time.Duration, brief bool) error
	// Ready reports whether Wait found a stream ready. They count from 0, as they were added.
	Ready(stream int) bool
}
