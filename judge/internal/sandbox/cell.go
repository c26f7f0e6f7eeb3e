package sandbox

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/tree"
)

// A cell is all that belongs to one start of a program.
type cell struct {
	tree   tree.Tree
	limits Limits
	ended  int // becomes readable when the program ends
	// scratch is its scratch folder as the supervisor sees it, and home is the
	// same folder as the program sees it.
	scratch, home string
	confinement
	cleanups []func()
}

func (c *cell) onRelease(f func()) { c.cleanups = append(c.cleanups, f) }

func (c *cell) release() {
	for _, f := range slices.Backward(c.cleanups) {
		f()
	}
}

// folders hands out folders in the supervisor's own.
type folders struct {
	work string

	mu    sync.Mutex
	spare []string
}

// make makes a folder whose name no other program can guess.
func (f *folders) make() (string, error) {
	dir := filepath.Join(f.work, rand.Text())
	return dir, os.Mkdir(dir, 0o700)
}

// borrow lends c an empty folder that may have been used before, which is much
// cheaper than a new one. Its times can carry a message between programs.
func (f *folders) borrow(c *cell) (dir string, err error) {
	f.mu.Lock()
	if last := len(f.spare) - 1; last >= 0 {
		dir, f.spare = f.spare[last], f.spare[:last]
	}
	f.mu.Unlock()
	if dir == "" {
		if dir, err = f.make(); err != nil {
			return "", err
		}
	}
	c.onRelease(func() {
		if !scratch.IsEmpty(dir) {
			scratch.Remove(dir)
			return
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.spare = append(f.spare, dir)
	})
	return dir, nil
}

// giveScratch gives c a plain folder for scratch.
func (f *folders) giveScratch(c *cell, secret bool) (err error) {
	if !secret {
		c.scratch, err = f.borrow(c)
	} else if c.scratch, err = f.make(); err == nil {
		c.onRelease(func() { scratch.Remove(c.scratch) })
	}
	c.home = c.scratch
	return err
}
