package warm

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/scratch"
)

//go:embed parent.py
var parentSource string

// A Parent is a Python process that has imported libraries, and forks on request.
// See parent.py for its side.
type Parent struct {
	Process
	Skipped Skipped
	control int
	size    int64

	requests atomic.Int32 // for children, not yet met
	turn     sync.Mutex   // keeps it on one core for the length of a fork
}

// startParent returns once the parent is ready.
func startParent(ctx context.Context, program *Program) (*Parent, error) {
	// Python sets its streams up by their kind, so they are pipes, like a bot's.
	source, err := descriptor.Pipe()
	if err != nil {
		return nil, err
	}
	defer descriptor.Close(source[0])
	go func() {
		file := os.NewFile(uintptr(source[1]), "source")
		io.WriteString(file, parentSource)
		file.Close()
	}()
	output, err := descriptor.Pipe()
	if err != nil {
		return nil, err
	}
	defer descriptor.Close(output[:]...)
	control, err := descriptor.SocketPair()
	if err != nil {
		return nil, err
	}

	p, began := &Parent{control: control[0]}, time.Now()
	argv := slices.Concat(program.interpreter, []string{"-"}, program.Settings, program.imports)
	p.Process, err = program.StartParent(argv, program.early, []int{source[0], output[1], output[1], control[1]})
	descriptor.Close(control[1])
	if err != nil {
		descriptor.Close(p.control)
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, program.Timeout)
	defer cancel()
	if err := p.awaitImports(ctx, began, output[0]); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

// awaitImports measures the parent's imports, and checks that they have left
// nothing that a fork would lose or that games would share.
func (p *Parent) awaitImports(ctx context.Context, began time.Time, output int) error {
	p.Tree.MaxProcesses, p.Tree.MaxThreads = 1, 1
	if err := p.awaitMessage(ctx, output); err != nil {
		return err
	}
	wall, imported := time.Since(began), p.Tree.Sample()
	times := p.Tree.Times()
	if err := descriptor.Send(p.control, nil); err != nil {
		return err
	}
	if err := p.awaitMessage(ctx, output); err != nil {
		return err
	}
	const streamsAndControl = 4
	ready := p.Tree.Sample()
	if imported.TooMany || ready.TooMany || p.Tree.Descriptors() != streamsAndControl ||
		ready.SharedMappings(1) > 0 || !scratch.IsEmpty(p.Scratch) {
		return errors.New("its imports leave threads, descriptors, shared memory or files")
	}
	p.size = ready.Memory
	p.Skipped = Skipped{
		Time:    max(wall-times.Starved, times.CPU),
		files:   imported.RootFiles,
		surplus: (ready.Memory - ready.RootFiles) - (imported.Memory - imported.RootFiles),
	}
	return nil
}

func (p *Parent) awaitMessage(ctx context.Context, output int) error {
	for ctx.Err() == nil {
		arrived := descriptor.Readable(p.control, 10*pollMilliseconds)
		if descriptor.Readable(output, 0) {
			return errors.New("its imports print or fail")
		}
		if arrived {
			_, _, err := descriptor.Receive(p.control)
			return err
		}
	}
	return ctx.Err()
}

func (p *Parent) stop() {
	p.Tree.Kill()
	descriptor.Close(p.control)
	p.Release()
}
