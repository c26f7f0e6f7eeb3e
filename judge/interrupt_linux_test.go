package main

import (
	"os"
	"path/filepath"
	"strings"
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

func TestABotEditedInMidRunHasNoGamesUnderItsOldHash(t *testing.T) {
	w := newWorkplace(t, "deals: 20", `sleep, "1", 100ms, notes`)
	write := func(notes string) {
		if err := os.WriteFile(filepath.Join(w.dir, "notes"), []byte(notes), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("old")
	judge := w.start("run", "")
	judge.awaitGames(2)
	if strings.Contains(w.read(judge.log), "the sandbox is incomplete") {
		t.Skip("skipped: edits are watched only where bots can't make them")
	}
	write("edited")
	judge.expect(2, "the files of a changed during the run")
	write("old")
	w.start("run", "").expect(0, "already played", "Played ")
	w.expectWhole(60)
}
