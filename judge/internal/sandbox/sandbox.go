package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/setup"
)

// Config holds the settings that all programs of a run share.
type Config struct {
	Mode setup.Sandbox
	// Hidden files and folders stay unreadable wherever they lie, and need not
	// exist yet. A program's Files and Runtime inside one are still readable.
	Hidden []string
}

// coldVariable names the environment variable that turns warm starts off.
const coldVariable = "JUDGE_COLD_PYTHON"

// A Sandbox starts programs, through a supervisor process that outlives the
// judge just long enough to kill them. It is safe for concurrent use.
type Sandbox struct {
	supervisor *supervisorProcess

	mu     sync.Mutex
	closed bool
	idle   []idleSlot
	known  map[limited]*registration
}

// An idleSlot is a slot to the supervisor that no process is using. Its thread
// there is likely to wake on the core of its last start.
type idleSlot struct {
	slot link
	core affinity.Core
}

// A limited program is a program under one set of limits.
type limited struct {
	program *setup.Program
	limits  Limits
}

// A registration is how the supervisor knows a program.
type registration struct {
	id        int
	delivered bool
}

// Open starts the supervisor, with the strongest protection that the machine
// offers. The process must have called Init.
func Open(config Config) (*Sandbox, error) {
	if !initialised {
		return nil, errors.New("sandbox.Init was not called first in main or TestMain")
	}
	ceiling, err := readCeiling()
	if err != nil {
		return nil, err
	}
	s := settings{Off: config.Mode == setup.SandboxOff, Ceiling: ceiling, Warm: os.Getenv(coldVariable) == ""}
	for _, path := range append([]string{os.TempDir()}, config.Hidden...) {
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		// A path such as /dev/stdin would mean something else to the supervisor.
		s.Hidden = append(s.Hidden, verbatim(access.Destination(path)))
	}
	s.Temp, s.Hidden = s.Hidden[0], s.Hidden[1:]

	supervisor, err := startSupervisor(s)
	if err != nil {
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	if lacks := supervisor.protection.lacks(); config.Mode == setup.SandboxRequired && lacks != "" {
		supervisor.stop()
		return nil, fmt.Errorf("the sandbox is required, but %s; use another machine, or set `sandbox: auto` to run anyway", lacks)
	}
	return &Sandbox{supervisor: supervisor, known: map[limited]*registration{}}, nil
}

// Protection says what is in force.
func (s *Sandbox) Protection() Protection { return s.supervisor.protection }

// Start starts a program, which must not change between starts. An error means
// that the machine failed: a program that cannot be executed is a Process that
// has exited. The first starts of a Python program may take up to two seconds.
func (s *Sandbox) Start(program *setup.Program, limits Limits) (*Process, error) {
	if len(program.Argv) == 0 {
		return nil, errors.New("starting a program: it has no command")
	}
	slot, start, err := s.reserve(program, limits)
	if err != nil {
		return nil, fmt.Errorf("starting a program: %w", err)
	}
	p := &Process{Stdin: -1, Stdout: -1, Stderr: -1, box: s, slot: slot, startedFrom: start.Core}
	if err := p.start(start); err != nil {
		p.Close()
		return nil, fmt.Errorf("starting a program: %w", err)
	}
	if start.Program != nil {
		s.mu.Lock()
		s.known[limited{program, limits}].delivered = true
		s.mu.Unlock()
	}
	return p, nil
}

// reserve returns a free slot, and the request that starts program on it.
func (s *Sandbox) reserve(program *setup.Program, limits Limits) (link, request, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return -1, request{}, errors.New("the sandbox is closed")
	}
	known := s.known[limited{program, limits}]
	if known == nil {
		known = &registration{id: len(s.known)}
		s.known[limited{program, limits}] = known
	}
	start := request{Op: opStart, ID: known.id, Core: affinity.Current()}
	if !known.delivered {
		start.Program, start.Copy, start.Limits = quoted(program), verbatim(program.Copy), limits
	}
	for i, idle := range slices.Backward(s.idle) {
		if idle.core == start.Core || i == 0 {
			s.idle = slices.Delete(s.idle, i, i+1)
			return idle.slot, start, nil
		}
	}
	slot, err := s.supervisor.newSlot()
	return slot, start, err
}

func (s *Sandbox) release(slot link, core affinity.Core, reusable bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if reusable && !s.closed {
		s.idle = append(s.idle, idleSlot{slot, core})
	} else {
		descriptor.Close(int(slot))
	}
}

// Close kills what is still running, and returns once nothing of it is left.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	for _, idle := range s.idle {
		descriptor.Close(int(idle.slot))
	}
	return s.supervisor.stop()
}
