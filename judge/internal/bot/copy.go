package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
)

// MaxCopyBytes bounds the files of a bot that plays from a copy, and that a run keeps.
const MaxCopyBytes = 256 << 20

// Copies is a temporary folder of bots' files, so that an edit can't reach a
// bot that is playing. It is not in the run's folder, whose name gives away the seed.
type Copies struct {
	Dir  string
	lock *os.File
	made map[string]string // by the files copied
}

const copiesPrefix = "judge-bots-"

// NewCopies makes the folder, and removes those that killed judges left.
func NewCopies() (*Copies, error) {
	stale, _ := filepath.Glob(filepath.Join(os.TempDir(), copiesPrefix+"*", "*"))
	for _, entry := range stale { // a folder is locked before it gets its first copy
		if lock, locked := lockFolder(filepath.Dir(entry)); lock != nil {
			if locked {
				os.RemoveAll(lock.Name())
			}
			lock.Close()
		}
	}
	dir, err := os.MkdirTemp("", copiesPrefix)
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder that you can write to", err)
	}
	lock, _ := lockFolder(dir)
	return &Copies{Dir: paths.Real(dir), lock: lock, made: map[string]string{}}, nil
}

func lockFolder(dir string) (lock *os.File, locked bool) {
	lock, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	return lock, err == nil && unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil
}

// Close removes the copies.
func (c *Copies) Close() error {
	defer c.lock.Close()
	return os.RemoveAll(c.Dir)
}

// take returns the folder with a copy of a program's files, or "" if none could
// be made. Declared are the files as the arena spelt them, perhaps through links.
func (c *Copies) take(ctx context.Context, program setup.Program, declared []string) string {
	if len(program.Files) == 0 {
		return ""
	}
	key := fmt.Sprintf("%q", [][]string{program.Files, declared, {program.Dir}})
	if root, known := c.made[key]; known {
		return root
	}
	root, err := c.fill(ctx, key, program, program.Files)
	if err != nil {
		return ""
	}
	for _, path := range declared {
		if real := paths.Real(path); real != path && os.MkdirAll(root+filepath.Dir(path), 0o755) == nil {
			os.Symlink(root+real, root+path) // unless it was copied with a folder
		}
	}
	return root
}

// fill makes a new copy, with each of the program's files taken from its source.
func (c *Copies) fill(ctx context.Context, key string, program setup.Program, sources []string) (string, error) {
	root := filepath.Join(c.Dir, strconv.Itoa(len(c.made)))
	err := os.MkdirAll(root+program.Dir, 0o755)
	for i, path := range program.Files {
		if err == nil {
			err = copyTree(ctx, sources[i], root+path)
		}
	}
	if c.made[key] = root; err != nil {
		c.made[key] = ""
		os.RemoveAll(root)
	}
	return c.made[key], err
}

func copyTree(ctx context.Context, from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		switch copied := to + path[len(from):]; {
		case entry.IsDir() && entry.Name() == ".git" && path != from:
			return fs.SkipDir
		case entry.IsDir():
			err = os.Mkdir(copied, 0o755)
		case entry.Type().IsRegular():
			err = copyFile(path, copied)
		case entry.Type() == fs.ModeSymlink:
			var target string
			if target, err = os.Readlink(path); err == nil {
				err = os.Symlink(target, copied)
			}
		}
		if errors.Is(err, fs.ErrExist) { // one of a bot's files may lie in one of its folders
			return nil
		}
		return err
	})
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(copied, source, info.Size())
	err = errors.Join(err, copied.Chmod(info.Mode().Perm()|0o400), copied.Close())
	if err == nil && info.Mode()&0o100 != 0 && !executable(to) {
		return fmt.Errorf("%s is on a disk that runs no programs", to)
	}
	// Python's compiled files are valid only for the source's time.
	return errors.Join(err, os.Chtimes(to, time.Time{}, info.ModTime()))
}
