package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/sandbox/landlock"
	"botarena/judge/internal/sandbox/seccomp"
	"botarena/judge/internal/sandbox/tree"
	"botarena/judge/internal/sandbox/view"
	"botarena/judge/internal/setup"
)

// A jailer starts programs under whatever confinement the machine offers.
type jailer struct {
	folders
	protection Protection
	hidden     []string
	system     []string

	adopts      bool // orphans come to the supervisor
	views       bool
	landlockABI int
	filter      []unix.SockFilter // nil if programs are not confined at all
	filterFlags uintptr
	// keptCaps lets root's programs read their files whoever owns them, which is
	// safe where other means decide what they can open.
	keptCaps uint32

	parents *parents // nil if Python starts cold
}

func newJailer(s settings, work string) (*jailer, error) {
	j := &jailer{folders: folders{work: work}, views: s.Namespaces, system: access.System(), hidden: []string{work, "/proc"}}
	for _, path := range s.Hidden {
		j.hidden = append(j.hidden, string(path))
	}
	if j.views {
		if err := view.Prepare(work); err != nil {
			return nil, err
		}
	}
	j.adopts = tree.Adopt() == nil
	if !s.Off && s.Ceiling.Seccomp {
		if err := j.confine(s.Ceiling); err != nil {
			j.close()
			return nil, err
		}
	}
	j.describe(s)
	if s.Warm {
		j.parents = newParents(j)
	}
	return j, nil
}

// confine finds the strongest filter with which a program can be started.
func (j *jailer) confine(c ceiling) (err error) {
	j.landlockABI = min(landlock.ABI(), c.LandlockABI)
	if os.Geteuid() == 0 && j.confinesFiles() {
		var held [2]unix.CapUserData
		unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &held[0])
		j.keptCaps = held[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
	}
	// There is no listener to be had on old kernels, or where a container holds one.
	const listener = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER
	for _, flags := range []uintptr{listener | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, listener, 0} {
		j.filterFlags = flags | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
		j.filter = seccomp.Policy{View: j.views, ScopedSignals: j.landlockABI >= landlock.ABISignals, Broker: flags != 0}.Filter()
		if err = j.rehearse(); err == nil {
			return nil
		}
	}
	// A machine that is short of something must not be taken for a weaker one.
	if j.views || isShortage(err) {
		return err
	}
	j.filter, j.filterFlags, j.landlockABI = nil, 0, 0
	return nil
}

// rehearse starts a program that does not exist: all but execve must succeed.
func (j *jailer) rehearse() error {
	in, err := j.admit(&setup.Program{Argv: []string{"/dev/null/nothing"}, Dir: "/"}, Limits{})
	if err != nil {
		return err
	}
	c, err := j.start(in, []int{0, 1, 2}, affinity.Any)
	if err == nil {
		c.tree.Kill()
		c.release()
		return errors.New("vfork is emulated")
	}
	if _, ok := notExecutable(err); ok {
		return nil
	}
	return err
}

func (j *jailer) confinesFiles() bool { return j.views || j.landlockABI > 0 }

func (j *jailer) brokers() bool { return j.filterFlags&unix.SECCOMP_FILTER_FLAG_NEW_LISTENER != 0 }

func (j *jailer) describe(s settings) {
	p := &j.protection
	p.LandlockABI, p.Files, p.Network = j.landlockABI, j.confinesFiles(), j.filter != nil
	// A program that can write to /proc, or to the user's files, is held by nothing else.
	p.Signals = p.Files && (j.brokers() || j.landlockABI >= landlock.ABISignals)
	p.Cleanup = p.Signals && j.adopts
	switch {
	case s.Off:
		p.Method = TurnedOff
		return
	case j.views:
		p.Method = Namespaces
	case p.Files:
		p.Method = Landlock
	case p.Network:
		p.Method = Seccomp
	default:
		p.Method = None
	}
	switch {
	case !p.Files:
		p.Reason = s.Ceiling.blame("this machine offers neither user namespaces nor Landlock; Linux 5.13 or later is needed")
	case !p.Signals:
		p.Reason = "this machine offers neither Landlock ABI 6 nor seccomp notifications"
	case !p.Cleanup:
		p.Reason = "this kernel does not list a process's children in /proc"
	}
}

func (j *jailer) close() {
	if j.parents != nil {
		j.parents.close()
	}
	if j.views {
		view.Remove(j.work)
	}
}

// An inmate is a program, and what has been worked out for all its starts.
type inmate struct {
	*setup.Program
	limits   Limits
	readable []string // with Landlock alone
	listable []string // likewise
	view     string
	python   *warmStart // nil if it starts cold
}

func (j *jailer) admit(p *setup.Program, limits Limits) (*inmate, error) {
	hidden := withCopies(j.hidden, p.Copy)
	if !j.views {
		p = p.Relocated()
	}
	in := &inmate{Program: p, limits: limits}
	if j.parents != nil && p.Python != nil {
		in.python = j.parents.plan(p, limits)
	}
	if !j.confinesFiles() {
		return in, nil
	}
	if !j.views {
		readable := access.Grant(slices.Concat(j.system, p.Runtime, p.Files, p.Argv[:1]), hidden)
		in.readable = append(readable.Trees, "/proc/cpuinfo", "/proc/meminfo")
		in.listable = j.listable(p)
		settleAccessTimes(p.Files)
		return in, nil
	}
	root, err := j.make()
	if err != nil {
		return nil, err
	}
	in.view = root
	plan := view.Plan{Copy: p.Copy, Proc: j.landlockABI > 0, Executable: access.Real(p.Argv[0])}
	live := slices.Concat(j.system, p.Runtime, p.Files, p.Argv[:1])
	if p.Copy != "" {
		live = slices.DeleteFunc(live, func(path string) bool { return access.WithinAny(path, p.Files) })
		plan.Copied = access.Grant(p.Relocated().Files[:len(p.Files)], hidden)
	}
	plan.Readable = access.Grant(live, hidden)
	plan.Dir = plan.Readable.Follow(p.Dir)
	if err := view.Build(root, plan); err != nil {
		return nil, err
	}
	return in, nil
}

// listable returns the folders whose names a program needs although it may not
// read all that they hold: Python imports only from folders that it can list.
func (j *jailer) listable(p *setup.Program) []string {
	dirs := access.Grant(p.Files, j.hidden).Split
	if p.Python != nil {
		script := access.Real(p.Argv[p.Python.Script])
		for _, path := range p.Files {
			if path = access.Real(path); path != script && filepath.Dir(path) == filepath.Dir(script) {
				return append(dirs, filepath.Dir(script))
			}
		}
	}
	return dirs
}

// maxSettled bounds the work of settleAccessTimes.
const maxSettled = 10_000

// settleAccessTimes reads a program's files once. Under relatime, reading them
// then leaves no mark for a day, so one game cannot leave a message for the next.
func settleAccessTimes(paths []string) {
	settled := 0
	for _, path := range paths {
		filepath.WalkDir(access.Real(path), func(path string, entry fs.DirEntry, err error) error {
			if settled++; err != nil || settled > maxSettled {
				return filepath.SkipDir
			}
			if entry.Type() == fs.ModeSymlink {
				os.Readlink(path)
			} else if entry.Type().IsRegular() {
				if f, err := os.Open(path); err == nil {
					f.Read(make([]byte, 1))
					f.Close()
				}
			}
			return nil
		})
	}
}
