package main

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestRunningOutOfDescriptorsBlamesNobody(t *testing.T) {
	w := newWorkplace(t, "deals: 20", `sleep, "1", 100ms`)
	judge := w.start("run", "")
	judge.awaitGames(2)
	if err := unix.Prlimit(judge.Process.Pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 8, Max: 8}, nil); err != nil {
		t.Fatal(err)
	}
	judge.expect(2, "is played again", "too many open files; no bot is blamed")
	w.expectWhole(60)
}
