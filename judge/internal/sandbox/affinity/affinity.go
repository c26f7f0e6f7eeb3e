// Package affinity binds threads to cores. Binding only ever saves time, so a
// system that can't or won't do it is no error.
package affinity

import (
	"runtime"
	"slices"
	"sync"
)

// A Core is a processor, by the system's number.
type Core int

// Any stands for all the cores that this process was started with.
const Any Core = -1

// Enter binds the calling goroutine to a core until it calls Leave.
func Enter(core Core) {
	runtime.LockOSThread()
	Bind(callingThread, core)
}

// Leave undoes Enter.
func Leave() {
	Bind(callingThread, Any)
	runtime.UnlockOSThread()
}

// A Registry gives out cores, each to one goroutine at a time.
type Registry struct {
	mutex sync.Mutex
	taken map[Core]bool
}

// Claim binds the calling goroutine to a free core until it calls Release, and
// returns Any if there is none. It prefers the core that the goroutine is on,
// because the system chose that knowing what else the machine runs.
func (r *Registry) Claim() Core {
	if len(allowed) < 2 {
		return Any
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	first := max(slices.Index(allowed, Current()), 0)
	for i := range allowed {
		if core := allowed[(first+i)%len(allowed)]; !r.taken[core] {
			if r.taken == nil {
				r.taken = map[Core]bool{}
			}
			r.taken[core] = true
			Enter(core)
			return core
		}
	}
	return Any
}

// Release undoes the calling goroutine's Claim.
func (r *Registry) Release(core Core) {
	if core == Any {
		return
	}
	Leave()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.taken, core)
}

const callingThread = 0
