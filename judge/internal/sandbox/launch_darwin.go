package sandbox

import (
	"os"
	"os/exec"
	"syscall"
)

func executable() (string, error) { return os.Executable() }

func namespaceAttempts() []*syscall.SysProcAttr { return nil }

func startDrowsy(cmd *exec.Cmd) error { return cmd.Start() }
