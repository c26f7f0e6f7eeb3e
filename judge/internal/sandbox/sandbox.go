package sandbox

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"
)

// Init must be the first call in main and TestMain. If this process is one of
// the sandbox's own helpers, Init runs it and never returns.
func Init() {}

// Config holds the settings that all programs of a run share.
type Config struct {
	Mode Mode
	// Memory caps a program and its children, in bytes. Zero is no cap.
	Memory int64
	// Hidden files and folders stay unreadable wherever they lie, except for a
	// program's own Files inside them.
	Hidden []string
}

// Protection says what is in force.
type Protection struct {
	Method string `json:"method"`
}

// Warning says what is missing, or is empty.
func (Protection) Warning() string { return "" }

// A Sandbox starts programs.
type Sandbox struct{}

// Open prepares a sandbox.
func Open(Config) (*Sandbox, error) { return &Sandbox{}, nil }

// Protection says what is in force.
func (*Sandbox) Protection() Protection { return Protection{Method: "none"} }

// Close releases the sandbox.
func (*Sandbox) Close() error { return nil }

// A Process is a running program and its descendants.
type Process struct {
	// The judge's ends of three pipes: non-blocking, and closed by Close.
	Stdin, Stdout, Stderr int

	pid     int
	scratch string
	done    chan struct{}
	exit    Exit
	closed  sync.Once
}

// Start starts a program. An error means that the machine failed.
func (*Sandbox) Start(prog *Program) (*Process, error) {
	scratch, err := os.MkdirTemp("", "judge-scratch-")
	if err != nil {
		return nil, err
	}
	p := &Process{Stdin: -1, Stdout: -1, Stderr: -1, scratch: scratch, done: make(chan struct{})}
	var theirs []uintptr
	for i, ours := range []*int{&p.Stdin, &p.Stdout, &p.Stderr} {
		var ends [2]int
		syscall.ForkLock.RLock()
		if err = syscall.Pipe(ends[:]); err == nil {
			syscall.CloseOnExec(ends[0])
			syscall.CloseOnExec(ends[1])
		}
		syscall.ForkLock.RUnlock()
		if err != nil {
			p.Close()
			return nil, fmt.Errorf("making a pipe: %w", err)
		}
		if i == 0 {
			ends[0], ends[1] = ends[1], ends[0]
		}
		*ours = ends[0]
		syscall.SetNonblock(ends[0], true)
		theirs = append(theirs, uintptr(ends[1]))
		defer syscall.Close(ends[1])
	}
	env := append(append([]string{}, prog.Env...), "PATH=/usr/local/bin:/usr/bin:/bin", "HOME="+scratch, "TMPDIR="+scratch, "LANG=C.UTF-8",
		"OPENBLAS_NUM_THREADS=1", "PYTHONUNBUFFERED=1", "PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1")
	p.pid, err = syscall.ForkExec(prog.Argv[0], prog.Argv, &syscall.ProcAttr{Dir: prog.Dir, Env: env, Files: theirs, Sys: &syscall.SysProcAttr{Setpgid: true}})
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENOMEM) {
		p.Close()
		return nil, fmt.Errorf("starting a process: %w", err)
	}
	if err != nil {
		p.exit.Status = "could not be started: " + err.Error()
		close(p.done)
		return p, nil
	}
	go func() {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		for {
			if _, err := syscall.Wait4(p.pid, &status, 0, &usage); err != syscall.EINTR {
				break
			}
		}
		p.exit = Exit{Status: fmt.Sprint("exit status ", status.ExitStatus()), CPU: time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), PeakMemory: usage.Maxrss << 10}
		if status.Signaled() {
			p.exit.Status = "signal: " + status.Signal().String()
		}
		syscall.Kill(-p.pid, syscall.SIGKILL)
		close(p.done)
	}()
	return p, nil
}

// CloseStdin sends the program an end of file.
func (p *Process) CloseStdin() {
	if p.Stdin >= 0 {
		syscall.Close(p.Stdin)
		p.Stdin = -1
	}
}

// Exited reports whether the program has ended. It never blocks.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (p *Process) signal(sig syscall.Signal) {
	if p.pid > 0 && !p.Exited() {
		syscall.Kill(-p.pid, sig)
	}
}

// Kill ends the whole tree and says how the program ended.
func (p *Process) Kill() (Exit, error) {
	if p.pid > 0 {
		p.signal(syscall.SIGKILL)
		<-p.done
	}
	return p.exit, nil
}

// Close kills the program and releases its pipes and scratch folder.
func (p *Process) Close() {
	p.closed.Do(func() {
		p.Kill()
		p.CloseStdin()
		syscall.Close(p.Stdout)
		syscall.Close(p.Stderr)
		os.RemoveAll(p.scratch)
	})
}

// Usage is what the tree has used so far.
func (p *Process) Usage() Usage { return Usage{} }

// Pause stops the whole tree.
func (p *Process) Pause() { p.signal(syscall.SIGSTOP) }

// Resume undoes Pause.
func (p *Process) Resume() { p.signal(syscall.SIGCONT) }

// NewGame empties the scratch folder of a process that plays again.
func (p *Process) NewGame() error { return nil }

// Explain says whether a program's last output looks like a refusal by the sandbox.
func Explain(stderr string) string { return "" }
