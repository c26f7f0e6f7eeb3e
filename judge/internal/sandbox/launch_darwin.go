package sandbox

import (
	"os"
	"syscall"
)

func executable() (string, error) { return os.Executable() }

func namespaceAttempts() []*syscall.SysProcAttr { return nil }
