package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/tree"
	"botarena/judge/internal/setup"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// profileBase is a Seatbelt profile. The last rule that matches wins. Programs
// need too much of macOS to list, so it denies the places that hold users' files.
const profileBase = `(version 1)
(allow default)
(deny network*)
(deny signal)
(allow signal (target same-sandbox))
(deny file-write*)
(allow file-write-data (literal "/dev/null") (subpath "/dev/fd"))
(deny file-read-data (subpath "/Users") (subpath "/Volumes") (subpath "/private/tmp") (subpath "/private/var/folders") (subpath "/private/var/root"))
`

// A jailer starts programs under Seatbelt, if that works on this machine.
type jailer struct {
	folders
	protection Protection
	hidden     []string
}

func newJailer(s settings, work string) (*jailer, error) {
	j := &jailer{folders: folders{work: work}, hidden: []string{work}}
	for _, path := range s.Hidden {
		j.hidden = append(j.hidden, access.Real(string(path)))
	}
	trial, _ := j.admit(&setup.Program{Argv: []string{"/usr/bin/true"}, Dir: "/"}, Limits{})
	switch {
	case s.Off:
		j.protection = Protection{Method: TurnedOff}
	case s.Ceiling.Seccomp && exec.Command(sandboxExec, "-p", trial.profile(work), trial.Argv[0]).Run() == nil:
		j.protection = Protection{Method: Seatbelt, Files: true, Network: true, Signals: true, Reason: "macOS cannot follow a process that leaves its group"}
	default:
		j.protection = Protection{Method: None, Reason: s.Ceiling.blame("sandbox-exec does not work on this machine")}
	}
	return j, nil
}

func (j *jailer) close() {}

// An inmate is a program, and the rules about what it may read.
type inmate struct {
	*setup.Program
	limits Limits
	rules  string
}

func (j *jailer) admit(p *setup.Program, limits Limits) (*inmate, error) {
	hidden := withCopies(j.hidden, p.Copy)
	p = p.Relocated()
	own := access.Grant(slices.Concat(p.Runtime, p.Files, p.Argv[:1]), hidden)
	// getcwd and Python's imports need to list folders.
	listable := append(own.Split, access.Real(p.Dir))
	if p.Python != nil {
		listable = append(listable, access.Real(p.Argv[p.Python.Script]+"/.."))
	}
	return &inmate{Program: p, limits: limits, rules: rule("deny file-read-data", "subpath", j.hidden...) +
		rule("allow file-read-data", "subpath", own.Trees...) +
		rule("allow file-read-data", "literal", listable...)}, nil
}

func (in *inmate) profile(home string) string {
	return profileBase + in.rules + rule("allow file-read-data file-write*", "subpath", home)
}

func rule(action, match string, paths ...string) (text string) {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for _, path := range paths {
		text += fmt.Sprintf("(%s (%s \"%s\"))\n", action, match, escape.Replace(path))
	}
	return text
}

func (j *jailer) start(in *inmate, streams []int, _ affinity.Core) (c *cell, err error) {
	c = &cell{}
	if err := j.giveScratch(c, j.protection.Files); err != nil {
		return nil, err
	}
	argv, env := command(in.Program, c.home, in.limits.Memory)
	if err = unix.Access(argv[0], unix.X_OK); err == nil {
		if j.protection.Files {
			argv = append([]string{sandboxExec, "-p", in.profile(c.home)}, argv...)
		}
		c.tree.Root, err = syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{
			Dir: in.Dir, Env: env, Sys: &syscall.SysProcAttr{Setpgid: true},
			Files: []uintptr{uintptr(streams[0]), uintptr(streams[1]), uintptr(streams[2])},
		})
	}
	if err != nil {
		c.release()
		return nil, os.NewSyscallError("execve", err)
	}
	return c, nil
}

// On macOS a cell has no broker.
type confinement struct{}

func (confinement) listener() int                  { return -1 }
func (confinement) answerProgram() int             { return 0 }
func (confinement) sharedMemory(tree.Sample) int64 { return 0 }

func (c *cell) scratchOverfull(tree.Sample) bool { return scratch.Overfull(c.scratch, 0) }
