package command

import "sync/atomic"

var mustTidyUp atomic.Bool

// WillTidyUp says that from here on the command has bots to stop or files to
// finish, and that it watches its context in order to do so.
func WillTidyUp() { mustTidyUp.Store(true) }

// MustTidyUp reports whether Ctrl-C has to wait for the command to end by itself.
func MustTidyUp() bool { return mustTidyUp.Load() }
