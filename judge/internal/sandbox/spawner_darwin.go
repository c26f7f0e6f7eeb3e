package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/sandbox/tree"
	"botarena/judge/internal/setup"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// profileBase is a Seatbelt profile. The last rule that matches wins. Programs
// need too much of macOS to list, so it denies the places that hold users' files.
const profileBase = `(version 1)
(allow default)
(deny network*)
(deny lsopen appleevent-send job-creation)
(deny signal)
(allow signal (target same-sandbox))
(deny file-write*)
(allow file-write-data (literal "/dev/null") (subpath "/dev/fd"))
(deny file-read-data (subpath "/Users") (subpath "/Volumes") (subpath "/private/tmp") (subpath "/private/var/folders") (subpath "/private/var/root"))
`

// A spawner starts programs under Seatbelt, if that works on this machine.
type spawner struct {
	folders
	protection Protection
	hidden     []string
}

func newSpawner(s settings, work string) (*spawner, error) {
	sp := &spawner{folders: folders{work: work}, hidden: []string{work}}
	for _, path := range s.Hidden {
		sp.hidden = append(sp.hidden, string(path))
	}
	probe := sp.prepare(&setup.Program{Argv: []string{"/usr/bin/true"}, Dir: "/"}, Limits{})
	switch {
	case s.Off:
		sp.protection = Protection{Method: TurnedOff}
	case s.Allowed.Seccomp && exec.Command(sandboxExec, "-p", probe.profile(work), probe.Argv[0]).Run() == nil:
		sp.protection = Protection{Method: Seatbelt, Files: true, Network: true, Signals: true, Reason: "macOS cannot follow a process that leaves its group"}
	default:
		sp.protection = Protection{Method: None, Reason: s.Allowed.reason("sandbox-exec does not work on this machine")}
	}
	sp.protection.Limits, sp.protection.LowLimits = setInherited()
	return sp, nil
}

func (sp *spawner) close() {}

// A prepared program comes with the rules about what it may read.
type prepared struct {
	*setup.Program
	limits Limits
	rules  string
}

func (sp *spawner) prepare(p *setup.Program, limits Limits) *prepared {
	hidden := withCopies(sp.hidden, p.Copy)
	p = p.Relocated()
	own := access.Grant(slices.Concat(p.Runtime, p.Files, p.Argv[:1]), hidden)
	// getcwd and Python's imports need to list folders.
	listable := append(own.Split, paths.Real(p.Dir))
	if p.Python != nil {
		listable = append(listable, filepath.Dir(paths.Real(p.Argv[p.Python.Script])))
	}
	output := ""
	if limits.Output != "" {
		output = rule("allow file-read-data file-write*", "subpath", limits.Output)
	}
	return &prepared{Program: p, limits: limits, rules: rule("deny file-read-data", "subpath", sp.hidden...) + output +
		rule("allow file-read-data", "subpath", own.Trees...) +
		rule("allow file-read-data", "literal", listable...)}
}

func (sp *spawner) forget(*prepared) {}

// withUlimits has a shell set the caps that macOS lets no process set on another.
func withUlimits(argv []string, l Limits) []string {
	script := ""
	if l.FileBytes > 0 {
		script += fmt.Sprintf("ulimit -f %d; ", max(l.FileBytes>>10, 1))
	}
	if l.Descriptors > 0 {
		script += fmt.Sprintf("ulimit -n %d; ", l.Descriptors)
	}
	if script == "" {
		return argv
	}
	return append([]string{"/bin/bash", "-c", script + `exec "$@"`, "bash"}, argv...)
}

func (prog *prepared) profile(home string) string {
	return profileBase + prog.rules + rule("allow file-read-data file-write* network-bind network-inbound network-outbound", "subpath", home)
}

func rule(action, match string, paths ...string) (text string) {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for _, path := range paths {
		text += fmt.Sprintf("(%s (%s \"%s\"))\n", action, match, escape.Replace(path))
	}
	return text
}

func (sp *spawner) start(prog *prepared, streams []int, _ affinity.Set) (inst *instance, err error) {
	inst = &instance{limits: prog.limits}
	if err := sp.giveScratch(inst, sp.protection.Files); err != nil {
		return nil, err
	}
	argv, env := command(prog.Program, inst.home, prog.limits)
	if err = unix.Access(argv[0], unix.X_OK); err == nil {
		if sp.protection.Files {
			argv = append([]string{sandboxExec, "-p", prog.profile(inst.home)}, argv...)
		}
		argv = withUlimits(argv, prog.limits)
		inst.tree.Root, err = syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{
			Dir: prog.Dir, Env: env, Sys: &syscall.SysProcAttr{Setpgid: true},
			Files: []uintptr{uintptr(streams[0]), uintptr(streams[1]), uintptr(streams[2])},
		})
	}
	if err != nil {
		inst.release()
		return nil, os.NewSyscallError("execve", err)
	}
	return inst, nil
}

// On macOS an instance has no broker.
type confinement struct{}

func (confinement) listener() int                  { return -1 }
func (confinement) answerProgram() int             { return 0 }
func (confinement) refused() []string              { return nil }
func (confinement) sharedMemory(tree.Sample) int64 { return 0 }

func (inst *instance) scratchOverfull(tree.Sample) bool {
	return inst.limits.scratch().Overfull(inst.scratch, 0)
}

func (sp *spawner) interrupt() {}
