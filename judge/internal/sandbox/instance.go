package sandbox

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/tree"
	"botarena/judge/internal/sandbox/warm"
)

// An instance is all that belongs to one start of a program.
type instance struct {
	tree   tree.Tree
	limits Limits
	ended  int // becomes readable when the program ends
	// scratch is its scratch folder as the supervisor sees it, and home is the
	// same folder as the program sees it.
	scratch, home string
	skipped       warm.Skipped // zero after a cold start
	confinement
	cleanups []func()
}

func (inst *instance) onRelease(f func()) { inst.cleanups = append(inst.cleanups, f) }

func (inst *instance) release() {
	for _, f := range slices.Backward(inst.cleanups) {
		f()
	}
}

// watchForEnd sets ended. If it cannot, it kills and releases the instance.
func (inst *instance) watchForEnd() (err error) {
	if inst.ended, err = inst.tree.Watch(); err != nil {
		inst.tree.Kill()
		inst.release()
		return err
	}
	inst.onRelease(func() { descriptor.Close(inst.ended) })
	return nil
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

// borrow lends inst an empty folder that may have been used before, which is much
// cheaper than a new one. Its times can carry a message between programs.
func (f *folders) borrow(inst *instance) (dir string, err error) {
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
	inst.onRelease(func() {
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

// giveScratch gives inst a plain folder for scratch.
func (f *folders) giveScratch(inst *instance, secret bool) (err error) {
	if !secret {
		inst.scratch, err = f.borrow(inst)
	} else if inst.scratch, err = f.make(); err == nil {
		inst.onRelease(func() { scratch.Remove(inst.scratch) })
	}
	inst.home = inst.scratch
	return err
}
