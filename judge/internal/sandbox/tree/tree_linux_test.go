package tree

import (
	"bufio"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"

	"botarena/judge/internal/sandbox/descriptor"
)

func init() {
	runtime.LockOSThread() // keeps tests off the main thread, as Adopt requires
	if err := Adopt(); err != nil {
		panic(err)
	}
}

// start runs a script until it has printed a line. Its stdin stays open.
func start(t *testing.T, argv ...string) *Tree {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Skip(err)
	}
	tree := &Tree{Root: cmd.Process.Pid}
	t.Cleanup(func() {
		if len(tree.Pids()) > 0 {
			tree.Kill()
		}
		stdin.Close()
	})
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return tree
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestASampleCountsProcessesUpToTheCap(t *testing.T) {
	tree := start(t, "sh", "-c", "sleep 60 & sleep 60 & echo; read line")
	for most, tooMany := range map[int]bool{0: false, 2: true, 3: false} {
		tree.MaxProcesses = most
		if s := tree.Sample(); s.TooMany != tooMany || !tooMany && (s.Processes() != 3 || s.Threads != 3) {
			t.Errorf("with a cap of %d: %+v", most, s)
		}
	}
}

func TestKillReapsAProcessThatLeftTheGroup(t *testing.T) {
	tree := start(t, "sh", "-c", "setsid sh -c 'echo; exec sleep 60' & read line")
	pids := tree.Pids()
	ended, err := tree.Watch()
	if err != nil || descriptor.Readable(ended, 0) || len(pids) != 2 {
		t.Fatalf("it has ended, or has the processes %v: %v", pids, err)
	}
	defer descriptor.Close(ended)
	if end := tree.Kill(); end.Status.Signal() != syscall.SIGKILL || !descriptor.Readable(ended, 60_000) {
		t.Errorf("it ended with %+v", end)
	}
	for _, pid := range pids {
		if syscall.Kill(pid, 0) != syscall.ESRCH {
			t.Errorf("%d is left", pid)
		}
	}
}

func TestAStoppedTreeIsIdleUntilItContinues(t *testing.T) {
	tree := start(t, "sh", "-c", "echo; while :; do :; done")
	tree.Stop()
	eventually(t, "it is idle", func() bool { return tree.Sample().Processes() == 1 && !tree.Runnable() && tree.Idle() })
	before := tree.Times().CPU
	tree.Continue()
	eventually(t, "it has run", func() bool { return !tree.Idle() })
	if tree.Sample(); tree.Times().CPU <= before {
		t.Errorf("its CPU time went from %v to %v", before, tree.Times().CPU)
	}
}

func TestASharedPageCountsOnceWhoeverElseHasIt(t *testing.T) {
	const ballast = 64 << 20
	whole := start(t, "python3", "-c", `import os
ballast = b"x" * (64 << 20)
os.fork() or os.fork() or print(flush=True)
os.read(0, 1)`)
	part := &Tree{Root: whole.Pids()[1]}
	for _, tree := range []*Tree{whole, part} {
		s := tree.Sample()
		if once := s.Apportioned(); s.Memory < 2*ballast || once < ballast || once > ballast*3/2 {
			t.Errorf("%d processes have %d bytes, and %d with shared pages counted once", s.Processes(), s.Memory, once)
		}
	}
}
