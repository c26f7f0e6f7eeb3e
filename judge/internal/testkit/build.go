package testkit

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// Testbot is the package of the bot that misbehaves on request.
const Testbot = "botarena/judge/internal/testkit/testbot"

// Build compiles one of the module's programs into dir, and returns its path.
func Build(dir, program string) (string, error) {
	path := filepath.Join(dir, filepath.Base(program))
	build := exec.Command("go", "build", "-o", path, program)
	build.Dir = Path()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", program, err, output)
	}
	return path, nil
}
