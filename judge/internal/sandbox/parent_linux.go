package sandbox

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/landlock"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/seccomp"
	"botarena/judge/internal/sandbox/tree"
	"botarena/judge/internal/sandbox/warm"
)

// forkWaitMilliseconds is how long a parent may take to fork.
const forkWaitMilliseconds = 10_000

// A parent is a Python process that has imported libraries, and forks on request.
// See warm/parent.py for its side.
type parent struct {
	jailer  *jailer
	cell    *cell
	control int
	output  int // its stdout and stderr, until it has imported

	modules string // the names of those that it has loaded, with spaces between
	size    int64
}

// startParent starts a parent. The bot chooses what it imports, so it has no
// network and can write nowhere that matters. It cannot be confined further,
// because its children can only narrow what they inherit.
func (j *jailer) startParent(w *warmStart) (_ *parent, err error) {
	in, err := j.admit(w.interpreter)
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
	argv, env := in.command(c.home, j.memory)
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
	case p.jailer.memory > 0 && p.size > p.jailer.memory/2:
		return errors.New("its imports, which the bot may not use, take too much of the bot's memory")
	}
	return nil
}

func (p *parent) stop() {
	p.cell.tree.Kill()
	p.cell.release()
}

// fork starts a bot in its cell. After an error, nothing has touched the streams.
func (p *parent) fork(in *inmate, c *cell, streams []int) error {
	j, w := p.jailer, in.python
	ends, err := descriptor.SocketPair()
	if err != nil {
		return err
	}
	defer descriptor.Close(ends[0])
	err = descriptor.Send(p.control, nil, ends[1])
	descriptor.Close(ends[1])
	if err != nil {
		return err
	}
	if !descriptor.Readable(ends[0], forkWaitMilliseconds) {
		p.cell.tree.Abort()
	}
	answer, _, err := descriptor.Receive(ends[0])
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(string(answer))
	if err != nil {
		return err
	}
	c.tree.Root = pid
	if err = w.instruct(j, in, c, ends[0], streams); err != nil {
		c.tree.Kill()
	} else {
		err = j.takeReport(c, ends[0])
	}
	if err != nil {
		c.tree = tree.Tree{Grouped: c.tree.Grouped}
	}
	return err
}

// instruct tells a new child what to run, and passes it what it needs to do so.
func (w *warmStart) instruct(j *jailer, in *inmate, c *cell, socket int, streams []int) error {
	cache, err := w.openCache(j, c)
	if err != nil {
		return err
	}
	defer descriptor.Close(cache)
	fds := append(slices.Clone(streams), cache)

	rules, err := j.ruleset(in, c)
	if err != nil {
		return err
	}
	if rules != nil {
		defer rules.Close()
		fds = append(fds, rules.FD)
		if err := rules.Allow(landlock.Read, "/proc/"+strconv.Itoa(c.tree.Root)); err != nil {
			return err
		}
	}
	if c.root != "" {
		root, err := unix.Open(c.root, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		defer descriptor.Close(root)
		fds = append(fds, root)
	}

	argv, dir := in.Argv[in.Python.Script:], in.Dir
	if dir == "" {
		dir = c.home
	}
	header := []string{strconv.Itoa(len(fds)), strconv.Itoa(len(argv)), dir, c.home, w.script, w.scriptDir}
	return descriptor.Send(socket, []byte(strings.Join(slices.Concat(header, argv, w.Sources), "\x00")), fds...)
}

// openCache opens the bot's compiled code. Until there is any, it returns a new
// file, which the child fills and closes before it runs any code of the bot's.
func (w *warmStart) openCache(j *jailer, c *cell) (int, error) {
	if cache := w.cache.Load(); cache != nil {
		return unix.Open(*cache, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	}
	dir, err := j.make()
	if err != nil {
		return -1, err
	}
	path := filepath.Join(dir, "code")
	c.onRelease(func() {
		if info, err := os.Stat(path); err != nil || info.Size() == 0 || !w.cache.CompareAndSwap(nil, &path) {
			scratch.Remove(dir)
		}
	})
	return unix.Open(path, unix.O_RDWR|unix.O_CREAT|unix.O_CLOEXEC, 0o600)
}
