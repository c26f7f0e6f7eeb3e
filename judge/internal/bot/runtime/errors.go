package runtime

import (
	"cmp"
	"fmt"
)

// A MachineError is a fault of the machine or of the arena's settings, which is
// the same for every bot that meets it.
type MachineError struct{ Err error }

func (e MachineError) Error() string { return e.Err.Error() }

// MachineErrorf makes a MachineError.
func MachineErrorf(format string, args ...any) error {
	return MachineError{Err: fmt.Errorf(format, args...)}
}

// An Unavailable is what this machine lacks to build or run some bots. It is no
// fault of theirs, so it stops a run, but it does not hinder a command that needs only other bots.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

// NotInstalled is the error for a command that was not found.
func NotInstalled(name string) error {
	return Unavailable(fmt.Sprintf("%s was not found on the judge's machine: install %s there", name, cmp.Or(commands[name].title, "it")))
}
