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

// newInstance gives a program its scratch folder and its copy of its view.
func (sp *spawner) newInstance(prog *prepared) (inst *instance, err error) {
	inst = &instance{tree: tree.Tree{Grouped: sp.filter != nil}}
	if !sp.views {
		return inst, sp.giveScratch(inst, sp.confinesFiles())
	}
	if inst.root, err = sp.borrow(inst); err != nil {
		return nil, err
	}
	if err := view.Copy(prog.view, inst.root, scratchHardBytes, scratchHardFiles); err != nil {
		inst.release()
		return nil, err
	}
	inst.onRelease(func() { view.Remove(inst.root) })
	inst.scratch, inst.home = inst.root+view.Scratch, view.Scratch
	return inst, nil
}

func (inst *instance) attachBroker(listener int) {
	inst.broker = &seccomp.Broker{Listener: listener, Group: inst.tree.Root, Scratch: inst.scratch}
	inst.onRelease(func() { descriptor.Close(listener) })
}

// listener becomes readable when the program waits for answerProgram.
func (inst *instance) listener() int {
	if inst.broker == nil {
		return -1
	}
	return inst.broker.Listener
}

// answerProgram returns how many new processes and threads it has seen.
func (inst *instance) answerProgram() (newTasks int) {
	inst.broker.Answer()
	return inst.broker.NewTasks
}

// sharedMemory is the most that the program's shared anonymous mappings can hold.
// Their pages stay allocated even when no process has them resident.
func (inst *instance) sharedMemory(s tree.Sample) (total int64) {
	if inst.broker == nil || len(inst.broker.Shared) == 0 {
		return 0
	}
	for _, size := range inst.broker.Shared[:min(s.SharedMappings(), len(inst.broker.Shared))] {
		total += size
	}
	return total
}

func (inst *instance) scratchOverfull(s tree.Sample) bool {
	if inst.root == "" {
		return scratch.Overfull(inst.scratch, s.Unlinked(inst.scratch))
	}
	var tmpfs unix.Statfs_t
	if unix.Statfs(inst.scratch, &tmpfs) != nil {
		return false
	}
	const itself = 1
	return int64(tmpfs.Blocks-tmpfs.Bfree)*tmpfs.Bsize > scratch.MaxBytes || tmpfs.Files-tmpfs.Ffree > scratch.MaxFiles+itself
}
