package sandbox

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/landlock"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/seccomp"
	"botarena/judge/internal/sandbox/warm"
)

// A parent is a Python process that has imported libraries, and forks on request.
// See warm/parent.py for its side.
type parent struct {
	jailer  *jailer
	cell    *cell
	control int
	output  int // its stdout and stderr, until it has imported

	modules string // the names of those that it has loaded, with spaces between
	size    int64

	orders atomic.Int32 // for children, not yet met
	turn   sync.Mutex   // keeps it on one core for the length of a fork
}

// startParent starts a parent. The bot chooses what it imports, so it has no
// network and can write nowhere that matters. It cannot be confined further,
// because its children can only narrow what they inherit.
func (j *jailer) startParent(w *warmStart) (_ *parent, err error) {
	in, err := j.admit(w.interpreter, w.limits)
	if err != nil {
		return nil, err
	}
	c, err := j.newCell(in)
	if err != nil {
		return nil, err
	}
	p := &parent{jailer: j, cell: c, control: -1, output: -1}
	c.onRelease(func() { descriptor.Close(p.control, p.output) })
	defer func() {
		if err != nil {
			c.release()
		}
	}()

	control, err := descriptor.SocketPair()
	if err != nil {
		return nil, err
	}
	p.control = control[0]
	defer descriptor.Close(control[1])
	// Python sets its streams up by their kind, so they are pipes, like a bot's.
	output, err := descriptor.Pipe()
	if err != nil {
		return nil, err
	}
	p.output = output[0]
	defer descriptor.Close(output[1])
	source, err := descriptor.Pipe()
	if err != nil {
		return nil, err
	}
	defer descriptor.Close(source[0])
	go func() {
		file := os.NewFile(uintptr(source[1]), "source")
		io.WriteString(file, warm.ParentSource)
		file.Close()
	}()

	var rules *landlock.Ruleset
	if j.landlockABI > 0 && !j.views {
		if rules, err = landlock.New(j.landlockABI, landlock.Write); err != nil {
			return nil, err
		}
		defer rules.Close()
		if err := rules.Allow(landlock.Write, j.work, os.DevNull); err != nil {
			return nil, err
		}
	}
	caps := j.keptCaps
	if j.views {
		caps |= 1 << unix.CAP_SYS_CHROOT
	}
	s := j.script(c, "", []int{source[0], output[1], output[1], control[1]})
	j.restrict(s, caps, rules, seccomp.OfflineFilter(), unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, new(int32))
	c.limits = in.limits
	argv, env := command(in.Program, c.home, in.limits.Memory)
	c.tree.Root, err = s.Exec(slices.Concat(argv, []string{"-"}, j.parentSettings(), []string{c.home}, w.Imports), env)
	return p, err
}

// parentSettings returns the arguments that tell a parent how to confine a child.
func (j *jailer) parentSettings() []string {
	settings, _ := json.Marshal(map[string]any{
		"view": j.views, "landlock": j.landlockABI, "caps": j.keptCaps, "filter_flags": j.filterFlags,
		"clone": unix.SYS_CLONE, "getrandom": unix.SYS_GETRANDOM, "prctl": unix.SYS_PRCTL, "capset": unix.SYS_CAPSET,
		"seccomp": unix.SYS_SECCOMP, "landlock_restrict_self": unix.SYS_LANDLOCK_RESTRICT_SELF,
	})
	filter, _ := binary.Append(nil, binary.NativeEndian, j.filter)
	return []string{string(settings), hex.EncodeToString(filter)}
}

// awaitImports waits for the parent to be ready, and checks that its imports have
// left nothing that a fork would lose or that games would share.
func (p *parent) awaitImports() error {
	events := []unix.PollFd{{Fd: int32(p.control), Events: unix.POLLIN}, {Fd: int32(p.output), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(events, int(warmUpLimit.Milliseconds())); err != unix.EINTR {
			break
		}
	}
	if events[0].Revents == 0 {
		return errors.New("its imports fail, print or hang")
	}
	modules, _, err := descriptor.Receive(p.control)
	if err != nil {
		return err
	}
	printed := descriptor.Readable(p.output, 0)
	descriptor.Close(p.output)
	p.output = -1

	const streamsAndControl = 4
	p.cell.tree.MaxProcesses, p.cell.tree.MaxThreads = 1, 1
	sample := p.cell.tree.Sample()
	p.modules, p.size = string(modules), sample.Memory
	switch {
	case printed, sample.Crowded, p.cell.tree.Descriptors() != streamsAndControl, sample.SharedMappings() > 0, !scratch.IsEmpty(p.cell.scratch):
		return errors.New("its imports leave output, threads, descriptors, shared memory or files")
	case p.cell.limits.Memory > 0 && p.size > p.cell.limits.Memory/2:
		return errors.New("its imports, which the bot may not use, take too much of the bot's memory")
	}
	return nil
}

func (p *parent) stop() {
	p.cell.tree.Kill()
	p.cell.release()
}
