package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/scratch"
)

// A supervisorProcess is the judge's handle on its supervisor.
type supervisorProcess struct {
	cmd        *exec.Cmd
	control    link
	protection Protection
	work       string
}

// startSupervisor tries the ways to start one, strongest first. Only trying
// tells: some systems let anyone make namespaces, and then not mount in them.
func startSupervisor(s settings) (*supervisorProcess, error) {
	if !s.Off && s.Allowed.Namespaces {
		s.Namespaces = true
		for _, attr := range namespaceAttempts() {
			if supervisor, err := launch(s, attr); err == nil {
				return supervisor, nil
			}
		}
	}
	s.Namespaces = false
	return launch(s, &syscall.SysProcAttr{})
}

func launch(s settings, attr *syscall.SysProcAttr) (*supervisorProcess, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	ends, err := descriptor.SocketPair()
	if err != nil {
		return nil, err
	}
	theirs := os.NewFile(uintptr(ends[1]), "control")
	attr.Setpgid = true // Ctrl-C is for the judge alone
	p := &supervisorProcess{control: link(ends[0]), cmd: &exec.Cmd{
		Path: self, Args: []string{supervisorName}, Env: []string{}, Dir: "/",
		Stderr: os.Stderr, ExtraFiles: []*os.File{theirs}, SysProcAttr: attr,
	}}
	err = startWithTimerSlack(p.cmd)
	theirs.Close()
	if err != nil {
		descriptor.Close(ends[0])
		return nil, err
	}

	var answer ready
	if err = p.control.send(s); err == nil {
		_, err = p.control.receive(&answer)
	}
	if answer.Failure != nil {
		err = answer.Failure
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	p.protection, p.work = answer.Protection, string(answer.Work)
	return p, nil
}

func (p *supervisorProcess) newSlot() (link, error) {
	ends, err := descriptor.SocketPair()
	if err != nil {
		return -1, err
	}
	defer descriptor.Close(ends[1])
	if err = p.control.send(nil, ends[1]); err == nil && slotsAreAcknowledged {
		if err = os.ErrDeadlineExceeded; descriptor.Readable(ends[0], 60_000) {
			_, err = link(ends[0]).receive(&reply{})
		}
	}
	if err != nil {
		descriptor.Close(ends[0])
		return -1, fmt.Errorf("writing to the sandbox's supervisor: %w", err)
	}
	return link(ends[0]), nil
}

// reach returns the judge's path to what the supervisor sees at path.
func (p *supervisorProcess) reach(path string) string {
	if p.protection.Method == Namespaces {
		return fmt.Sprintf("/proc/%d/root%s", p.cmd.Process.Pid, path)
	}
	return path
}

func (p *supervisorProcess) stop() error {
	descriptor.Close(int(p.control))
	if err := p.cmd.Wait(); err != nil {
		if p.work != "" {
			scratch.Remove(p.work)
		}
		return fmt.Errorf("the sandbox's supervisor failed: %w", err)
	}
	return nil
}
