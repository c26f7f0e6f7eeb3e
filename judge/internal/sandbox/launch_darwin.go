package sandbox

import (
	"os"
	"os/exec"
	"syscall"
)

func executable() (string, error) { return os.Executable() }

func namespaceAttempts() []*syscall.SysProcAttr { return nil }

func startWithTimerSlack(cmd *exec.Cmd) error { return cmd.Start() }
