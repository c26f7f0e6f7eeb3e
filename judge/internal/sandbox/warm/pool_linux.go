package warm

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sys/unix"
)

// Bounds on parents. A program that they leave without one starts cold.
const (
	maxParents       = 64 // and a fifth of the limit on descriptors
	maxParentsMemory = 4 << 30
)

// A Pool holds the parents. Each lasts until all the programs that use it are forgotten.
type Pool struct {
	dir string // for programs' compiled code
	ctx context.Context
	// Interrupt ends all observing and preloading, now and later.
	Interrupt context.CancelFunc

	mu       sync.Mutex
	room     int
	memory   int64
	parents  map[string]*sharedParent
	programs map[string]*Program
}

// A sharedParent serves the programs that have the same interpreter, environment, limits and imports.
type sharedParent struct {
	key    string
	users  int // under the pool's lock
	once   sync.Once
	parent *Parent // nil if it failed
}

// NewPool returns a pool that keeps its files in dir, which programs must not be able to read.
func NewPool(dir string) *Pool {
	var descriptors unix.Rlimit
	unix.Getrlimit(unix.RLIMIT_NOFILE, &descriptors)
	pool := &Pool{dir: dir, room: int(min(maxParents, descriptors.Cur/5)), parents: map[string]*sharedParent{}, programs: map[string]*Program{}}
	pool.ctx, pool.Interrupt = context.WithCancel(context.Background())
	return pool
}

// join waits for the parent that suits a program. It returns nil if there is no room for one now.
func (pool *Pool) join(p *Program) *sharedParent {
	key := fmt.Sprintf("%q", [][]string{p.interpreter, p.early, p.Runtime, p.imports, {p.Confinement}})
	pool.mu.Lock()
	if pool.parents[key] == nil && pool.room > 0 && pool.memory < maxParentsMemory {
		pool.parents[key] = &sharedParent{key: key}
		pool.room--
	}
	shared := pool.parents[key]
	if shared != nil {
		shared.users++
	}
	pool.mu.Unlock()
	if shared == nil {
		return nil
	}
	shared.once.Do(func() {
		parent, err := startParent(pool.ctx, p)
		pool.mu.Lock()
		defer pool.mu.Unlock()
		if err != nil {
			pool.room++
			return
		}
		shared.parent = parent
		pool.memory += parent.size
	})
	return shared
}

func (pool *Pool) leave(shared *sharedParent) {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	shared.users--
	if shared.users == 0 {
		pool.remove(shared)
	}
}

func (pool *Pool) remove(shared *sharedParent) {
	delete(pool.parents, shared.key)
	if shared.parent != nil {
		shared.parent.stop()
		pool.memory -= shared.parent.size
		pool.room++
	}
}

// Close stops every parent. No start may be under way.
func (pool *Pool) Close() {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	for _, shared := range pool.parents {
		pool.remove(shared)
	}
}
