package sandbox

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Bounds on warm parents. A bot that they leave without one starts cold.
const (
	maxParents       = 64 // and a fifth of the limit on descriptors
	maxParentsMemory = 4 << 30
	// warmUpWait is how long starts wait for a new parent, before they go ahead cold.
	warmUpWait = 2 * time.Second
	// warmUpLimit is how long a parent may take to import.
	warmUpLimit = time.Minute
	// evictAfter is how long a parent must have been unused to make way for another,
	// unless its bots are all forgotten. Any sooner, and a large class would evict in every game.
	evictAfter = 10 * time.Second
	// maxAttempts bounds the attempts that are remembered.
	maxAttempts = 4096
)

// parents holds the warm parents. Bots share one if they have the same interpreter
// and start-up variables, and their imports come to the same modules.
type parents struct {
	*spawner
	warming sync.WaitGroup

	mu       sync.Mutex
	closed   bool
	room     int
	used     int64
	attempts map[string]*attempt // by command
	loaded   map[string]*parent  // by interpreter and modules
	live     map[*parent]bool
}

// An attempt is one try at a parent for some list of imports.
type attempt struct {
	deadline time.Time
	done     chan struct{}
	parent   *parent // nil if it failed; set under the parents' lock
}

// await reports whether the attempt is over by its deadline.
func (a *attempt) await() bool {
	select {
	case <-a.done:
		return true
	default:
	}
	select {
	case <-a.done:
		return true
	case <-time.After(time.Until(a.deadline)):
		return false
	}
}

func newParents(sp *spawner) *parents {
	var descriptors unix.Rlimit
	unix.Getrlimit(unix.RLIMIT_NOFILE, &descriptors)
	return &parents{
		spawner: sp, room: int(min(maxParents, descriptors.Cur/5)),
		attempts: map[string]*attempt{}, loaded: map[string]*parent{}, live: map[*parent]bool{},
	}
}

// attempt finds or begins the attempt for a bot, unless there is no room now.
func (ps *parents) attempt(w *warmStart) *attempt {
	interpreter := fmt.Sprintf("%q", [][]string{w.interpreter.Argv, w.interpreter.Env, w.interpreter.Runtime}) + fmt.Sprint(w.limits, w.aliases)
	command := interpreter + strings.Join(w.Imports, " ")
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if a := ps.attempts[command]; a != nil || ps.closed || ps.room == 0 && !ps.evict() {
		return a
	}
	if len(ps.attempts) >= maxAttempts {
		clear(ps.attempts)
	}
	a := &attempt{deadline: time.Now().Add(warmUpWait), done: make(chan struct{})}
	ps.attempts[command] = a
	ps.room--
	ps.warming.Go(func() {
		defer close(a.done)
		ps.warmUp(a, w, interpreter)
	})
	return a
}

func (ps *parents) warmUp(a *attempt, w *warmStart, interpreter string) {
	p, err := ps.startParent(w)
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if err != nil {
		ps.room++
		return
	}
	if !ps.closed {
		ps.live[p] = true
		ps.mu.Unlock()
		err = p.awaitImports()
		ps.mu.Lock()
	}
	if err != nil || ps.closed {
		ps.remove(p)
		return
	}
	key := interpreter + fmt.Sprint(p.Modules, p.Variables)
	for ps.loaded[key] == nil && ps.used+p.size > maxParentsMemory && ps.evict() {
	}
	if ps.loaded[key] == nil && ps.used+p.size <= maxParentsMemory {
		ps.loaded[key] = p
		ps.used += p.size
	} else {
		ps.remove(p)
	}
	if a.parent = ps.loaded[key]; a.parent != nil {
		a.parent.bots[w], a.parent.lastUsed = true, time.Now()
	}
}

func (ps *parents) remove(p *parent) {
	delete(ps.live, p)
	p.stop()
	ps.room++
}

// evict stops the parent that has been unused for longest, and reports whether any could go.
func (ps *parents) evict() bool {
	var oldest *parent
	for _, p := range ps.loaded {
		unused := p.forking == 0 && (len(p.bots) == 0 || time.Since(p.lastUsed) > evictAfter)
		if unused && (oldest == nil || p.lastUsed.Before(oldest.lastUsed)) {
			oldest = p
		}
	}
	if oldest == nil {
		return false
	}
	maps.DeleteFunc(ps.loaded, func(_ string, p *parent) bool { return p == oldest })
	maps.DeleteFunc(ps.attempts, func(_ string, a *attempt) bool { return a.parent == oldest })
	ps.used -= oldest.size
	ps.remove(oldest)
	return true
}

// startForking reports false if p has been evicted.
func (ps *parents) startForking(p *parent, w *warmStart) bool {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.live[p] {
		p.forking++
		p.bots[w], p.lastUsed = true, time.Now()
	}
	return ps.live[p]
}

func (ps *parents) doneForking(p *parent) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p.forking--
}

// leave withdraws a bot's claim on its parent.
func (ps *parents) leave(w *warmStart) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for _, p := range ps.loaded {
		delete(p.bots, w)
	}
}

func (ps *parents) close() {
	ps.mu.Lock()
	ps.closed = true
	for p := range ps.live {
		p.instance.tree.Abort()
	}
	ps.mu.Unlock()
	ps.warming.Wait()
	for p := range ps.live {
		p.stop()
	}
}
