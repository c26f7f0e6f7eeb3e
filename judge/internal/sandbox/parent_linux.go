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
	"time"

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
	spawner  *spawner
	instance *instance
	control  int
	output   int // its stdout and stderr, until it has imported

	env []string // the bots' variables that it was started with
	warm.Report
	size int64
	uses sync.Map // from a variable's name to Report.MayUse

	// These are under the parents' lock.
	bots     map[*warmStart]bool
	forking  int
	lastUsed time.Time

	requests atomic.Int32 // for children, not yet met
	turn     sync.Mutex   // keeps it on one core for the length of a fork
}

// startParent starts a parent. The bot chooses what it imports, so it has no
// network and can write nowhere that matters. It cannot be confined further,
// because its children can only narrow what they inherit.
func (sp *spawner) startParent(w *warmStart) (_ *parent, err error) {
	prog := sp.prepare(new(w.interpreter), w.limits)
	inst, err := sp.newInstance(prog)
	if err != nil {
		return nil, err
	}
	p := &parent{spawner: sp, instance: inst, control: -1, output: -1, env: prog.Env, bots: map[*warmStart]bool{}}
	inst.onRelease(func() { descriptor.Close(p.control, p.output) })
	defer func() {
		if err != nil {
			inst.release()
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
	if sp.landlockABI > 0 && !sp.views {
		if rules, err = landlock.New(sp.landlockABI, landlock.Write); err != nil {
			return nil, err
		}
		defer rules.Close()
		if err := rules.Allow(landlock.Write, sp.work, os.DevNull); err != nil {
			return nil, err
		}
	}
	caps := sp.keptCaps
	if sp.views {
		caps |= 1 << unix.CAP_SYS_CHROOT
	}
	s := sp.script(inst, "", []int{source[0], output[1], output[1], control[1]})
	sp.restrict(s, prog.limits, caps, rules, seccomp.OfflineFilter(), sp.filterFlags&unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, new(int32))
	argv, env := command(prog.Program, inst.home, prog.limits)
	inst.tree.Root, err = s.Exec(slices.Concat(argv, []string{"-"}, sp.parentSettings(w.aliases), []string{inst.home}, w.Imports), env)
	return p, err
}

// parentSettings returns the arguments that tell a parent how to confine a child.
func (sp *spawner) parentSettings(aliases seccomp.Aliases) []string {
	settings, _ := json.Marshal(map[string]any{
		"view": sp.views, "landlock": sp.landlockABI, "caps": sp.keptCaps, "filter_flags": sp.filterFlags,
		"clone": unix.SYS_CLONE, "getrandom": unix.SYS_GETRANDOM, "prctl": unix.SYS_PRCTL, "capset": unix.SYS_CAPSET,
		"seccomp": unix.SYS_SECCOMP, "landlock_restrict_self": unix.SYS_LANDLOCK_RESTRICT_SELF,
	})
	filter, _ := binary.Append(nil, binary.NativeEndian, sp.filters[aliases])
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
	if _, err := link(p.control).receive(&p.Report); err != nil {
		return err
	}
	printed := descriptor.Readable(p.output, 0)
	descriptor.Close(p.output)
	p.output = -1

	const streamsAndControl = 4
	p.instance.tree.MaxProcesses, p.instance.tree.MaxThreads = 1, 1
	sample := p.instance.tree.Sample()
	p.Unwatched, p.size = append(p.Unwatched, sample.MappedCode()...), sample.Memory
	switch {
	case printed, sample.TooMany, p.instance.tree.Descriptors() != streamsAndControl, sample.SharedMappings(1) > 0, !scratch.IsEmpty(p.instance.scratch):
		return errors.New("its imports leave output, threads, descriptors, shared memory or files")
	case p.instance.limits.Memory > 0 && p.size > p.instance.limits.Memory/2:
		return errors.New("its imports, which the bot may not use, take too much of the bot's memory")
	}
	return nil
}

func (p *parent) mayUse(name string) bool {
	uses, known := p.uses.Load(name)
	if !known {
		uses = p.MayUse(name)
		p.uses.Store(name, uses)
	}
	return uses.(bool)
}

func (p *parent) stop() {
	p.instance.tree.Kill()
	p.instance.release()
}
