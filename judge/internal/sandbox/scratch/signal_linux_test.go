package scratch

import (
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
)

func TestASignalDoesNotMakeAFolderLookEmpty(t *testing.T) {
	folder := Folder{Path: t.TempDir()}
	defer folder.Close()
	if err := os.WriteFile(filepath.Join(folder.Path, "note"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var done atomic.Bool
	defer done.Store(true)
	go func(thread int) {
		for !done.Load() {
			unix.Tgkill(os.Getpid(), thread, unix.SIGURG) // the one that Go preempts with
			unix.Nanosleep(&unix.Timespec{Nsec: 20_000}, nil)
		}
	}(unix.Gettid())
	for i := range 50_000 {
		if folder.IsEmpty() {
			t.Fatalf("look %d missed the file", i)
		}
	}
}
