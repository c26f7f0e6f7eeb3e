package sandbox

import (
	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/seccomp"
	"botarena/judge/internal/sandbox/tree"
	"botarena/judge/internal/sandbox/view"
)

// The hard limits on a scratch folder lie just past its caps, so that a program
// that reaches one is reported as having exceeded the cap.
const (
	scratchHardBytes = scratch.MaxBytes + 1<<20
	scratchHardFiles = scratch.MaxFiles + 16
)

type confinement struct {
	root   string // the program's root folder, if it has a view
	broker *seccomp.Broker
}

// newCell gives a program its scratch folder and its copy of its view.
func (j *jailer) newCell(in *inmate) (c *cell, err error) {
	c = &cell{tree: tree.Tree{Grouped: j.filter != nil}}
	if !j.views {
		return c, j.giveScratch(c, j.confinesFiles())
	}
	if c.root, err = j.borrow(c); err != nil {
		return nil, err
	}
	if err := view.Copy(in.view, c.root, scratchHardBytes, scratchHardFiles); err != nil {
		c.release()
		return nil, err
	}
	c.onRelease(func() { view.Remove(c.root) })
	c.scratch, c.home = c.root+view.Scratch, view.Scratch
	return c, nil
}

func (c *cell) attachBroker(listener int) {
	c.broker = &seccomp.Broker{Listener: listener, Group: c.tree.Root, Scratch: c.scratch}
	c.onRelease(func() { descriptor.Close(listener) })
}

// listener becomes readable when the program waits for answerProgram.
func (c *cell) listener() int {
	if c.broker == nil {
		return -1
	}
	return c.broker.Listener
}

// answerProgram returns how many births of processes and threads it has seen.
func (c *cell) answerProgram() (births int) {
	c.broker.Answer()
	return c.broker.Births
}

// sharedMemory is the most that the program's shared anonymous mappings can hold.
// Their pages stay allocated even when no process has them resident.
func (c *cell) sharedMemory(s tree.Sample) (total int64) {
	if c.broker == nil || len(c.broker.Shared) == 0 {
		return 0
	}
	for _, size := range c.broker.Shared[:min(s.SharedMappings(), len(c.broker.Shared))] {
		total += size
	}
	return total
}

func (c *cell) scratchOverfull(s tree.Sample) bool {
	if c.root == "" {
		return scratch.Overfull(c.scratch, s.Unlinked(c.scratch))
	}
	var tmpfs unix.Statfs_t
	if unix.Statfs(c.scratch, &tmpfs) != nil {
		return false
	}
	const itself = 1
	return int64(tmpfs.Blocks-tmpfs.Bfree)*tmpfs.Bsize > scratch.MaxBytes || tmpfs.Files-tmpfs.Ffree > scratch.MaxFiles+itself
}
