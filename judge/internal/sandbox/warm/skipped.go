package warm

import "time"

// Skipped is what a warm start spares a program, so that it can be charged as after a cold one.
type Skipped struct {
	// Time is what the imports took: wall time less waits for a core, and at least CPU time.
	Time time.Duration
	// files is the memory that the imports mapped from files, which a fork does not copy.
	// surplus is the memory that a parent has and a cold start does not.
	files, surplus int64
}

// Memory is what to add to the memory of a child that has so many bytes mapped from files.
func (s Skipped) Memory(files int64) int64 { return max(s.files-files, 0) - s.surplus }
