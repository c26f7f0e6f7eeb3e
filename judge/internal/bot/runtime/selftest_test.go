package runtime

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"botarena/judge/internal/setup"
)

// The sandbox here is a stand-in for one on a shared disk, where Landlock denies the files that it granted.
func TestSelfTestsRunOnceAndBlameTheMachine(t *testing.T) {
	dir := t.TempDir()
	for _, denies := range []bool{false, true} {
		runs := 0
		trials := SelfTests{Run: func(_ context.Context, p setup.Program) error {
			if runs++; denies && slices.ContainsFunc(p.Files, func(file string) bool { return slices.Contains(p.Argv, file) }) {
				return errors.New("Permission denied")
			}
			return nil
		}}
		for _, script := range []string{dir + "/a.py", dir + "/b.py"} {
			if err := os.WriteFile(script, nil, 0o644); err != nil {
				t.Fatal(err)
			}
			err := trials.Check(t.Context(), setup.Program{Argv: []string{"/usr/bin/python3", script}, Files: []string{script}, Env: []string{"NAME=" + script}})
			if _, ofMachine := errors.AsType[MachineError](err); ofMachine != denies || denies && !strings.Contains(err.Error(), "local disk") {
				t.Errorf("got %v", err)
			}
		}
		if want := map[bool]int{false: 2, true: 1}[denies]; runs != want {
			t.Errorf("%d trials, want %d", runs, want)
		}
	}
}
