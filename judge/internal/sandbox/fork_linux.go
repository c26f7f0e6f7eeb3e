package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/landlock"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/tree"
)

// forkWaitMilliseconds is how long a parent may take to fork.
const forkWaitMilliseconds = 10_000

// maxQueuedForks is how many starts may wait to have a parent on their own core.
// More mean that the parent is the bottleneck, and had better not pause between forks.
const maxQueuedForks = 2

// fork starts a bot in its instance. After an error, nothing has touched the streams.
//
// Each step waits for the one before, so all are taken on the game's cores. On
// others they would queue behind some other game.
func (p *parent) fork(prog *prepared, inst *instance, streams []int, cores affinity.Set) error {
	socket, pid, err := p.newChild(cores)
	if err != nil {
		return err
	}
	defer descriptor.Close(socket)
	inst.tree.Root = pid
	if err = p.instruct(prog, inst, socket, streams); err != nil {
		inst.tree.Kill()
	} else {
		err = p.spawner.takeReport(inst, socket)
	}
	if err != nil {
		inst.tree = tree.Tree{Grouped: inst.tree.Grouped}
	}
	return err
}

// newChild returns a child that is bound to the cores, and waits on a socket to be instructed.
func (p *parent) newChild(cores affinity.Set) (socket, pid int, err error) {
	ends, err := descriptor.SocketPair()
	if err != nil {
		return -1, 0, err
	}
	defer func() {
		if err != nil {
			descriptor.Close(ends[0])
		}
	}()
	defer p.requests.Add(-1)
	if p.requests.Add(1) <= maxQueuedForks {
		p.turn.Lock()
		defer p.turn.Unlock()
		affinity.Bind(p.instance.tree.Root, cores)
	} else {
		affinity.Bind(p.instance.tree.Root, affinity.Any)
	}
	err = descriptor.Send(p.control, nil, ends[1])
	descriptor.Close(ends[1])
	if err != nil {
		return -1, 0, err
	}
	if !descriptor.Readable(ends[0], forkWaitMilliseconds) {
		p.instance.tree.Abort()
	}
	answer, _, err := descriptor.Receive(ends[0])
	if err != nil {
		return -1, 0, err
	}
	if pid, err = strconv.Atoi(string(answer)); err != nil {
		return -1, 0, err
	}
	affinity.Bind(pid, cores)
	return ends[0], pid, nil
}

// instruct tells a new child what to run, and passes it what it needs to do so.
func (p *parent) instruct(prog *prepared, inst *instance, socket int, streams []int) error {
	w, sp := prog.python, p.spawner
	cache, err := w.openCache(sp, inst)
	if err != nil {
		return err
	}
	defer descriptor.Close(cache)
	fds := append(slices.Clone(streams), cache)

	rules, err := sp.ruleset(prog, inst)
	if err != nil {
		return err
	}
	if rules != nil {
		defer rules.Close()
		fds = append(fds, rules.FD)
		if err := rules.Allow(landlock.Read, "/proc/"+strconv.Itoa(inst.tree.Root)); err != nil {
			return err
		}
	}
	if inst.root != "" {
		root, err := unix.Open(inst.root, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		defer descriptor.Close(root)
		fds = append(fds, root)
	}

	argv, dir := prog.Argv[prog.Python.Script:], prog.Dir
	if dir == "" {
		dir = inst.home
	}
	late := slices.DeleteFunc(slices.Clone(prog.Env), func(pair string) bool { return slices.Contains(p.env, pair) })
	header := []string{strconv.Itoa(len(fds)), strconv.Itoa(len(argv)), strconv.Itoa(len(late)), dir, inst.home, w.script, w.scriptDir}
	return descriptor.Send(socket, []byte(strings.Join(slices.Concat(header, argv, late, w.Sources), "\x00")), fds...)
}

// openCache opens the bot's compiled code. Until there is any, it returns a new
// file, which the child fills and closes before it runs any code of the bot's.
func (w *warmStart) openCache(sp *spawner, inst *instance) (int, error) {
	if cache := w.cache.Load(); cache != nil {
		return unix.Open(*cache, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	}
	dir, err := sp.make()
	if err != nil {
		return -1, err
	}
	path := filepath.Join(dir, "code")
	inst.onRelease(func() {
		if info, err := os.Stat(path); err != nil || info.Size() == 0 || !w.cache.CompareAndSwap(nil, &path) {
			scratch.Remove(dir)
		}
	})
	return unix.Open(path, unix.O_RDWR|unix.O_CREAT|unix.O_CLOEXEC, 0o600)
}
