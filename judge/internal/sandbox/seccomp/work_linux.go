package seccomp

import (
	"crypto/sha256"
	"fmt"
	"path"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/paths"
)

// newInWork returns the place that stands for a clean, absolute path in the program's working folder, if that
// has no such file. What a program makes there is thus private, counted and removed with its scratch folder.
func (b *Broker) newInWork(name string) place {
	if !b.inWork(name) {
		return ""
	}
	missing := ""
	for at := name; at != b.work && b.lacks(at); at = path.Dir(at) {
		missing = at
	}
	if missing == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(missing))
	return place(fmt.Sprintf("./.work-%x%s", sum[:8], name[len(missing):]))
}

func (b *Broker) inWork(name string) bool {
	return b.work != "" && paths.Within(name, b.work) && !paths.Within(b.Root+name, b.Scratch)
}

// lacks follows no link, since one could ask about a file that the program may not see.
func (b *Broker) lacks(name string) bool {
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, b.Root+name, &how)
	if err == nil {
		unix.Close(fd)
	}
	return err == unix.ENOENT
}

// noteFolder widens the working folder when the program moves up from where it started, as a team of a
// hosted simulator does.
func (b *Broker) noteFolder(current string) {
	b.work = b.Dir
	if b.Dir != "" && len(current) > 1 && paths.Within(b.Dir, current) {
		b.work = current
	}
}
