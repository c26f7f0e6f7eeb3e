package engine

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"botarena/judge/internal/game"
	"botarena/judge/internal/sandbox"
)

// A bot can bring on a shortage of memory or disk while within its limits, and so
// have a bad game played again. A run therefore puts up with only a few.
const (
	shortagesBeforeOneJob = 3
	maxShortages          = 5
)

// A floor lets a game have the machine to itself.
type floor struct {
	games     sync.RWMutex
	shortages atomic.Int32
}

// enter waits until a game may begin.
func (e *Engine) enter(alone bool) (leave func()) {
	if f := &e.floor; !alone && f.shortages.Load() < shortagesBeforeOneJob {
		f.games.RLock()
		return f.games.RUnlock
	}
	e.floor.games.Lock()
	if alone {
		e.pool.empty()
	}
	return e.floor.games.Unlock
}

// countShortage returns an error if what spoiled a game is one shortage too many.
func (e *Engine) countShortage(cause error) error {
	if !errors.Is(cause, sandbox.ErrNoSpace) {
		return nil
	}
	switch n := e.floor.shortages.Add(1); {
	case n > maxShortages:
		return fmt.Errorf("games were spoiled %d times, the last because %w; no bot is blamed", n, cause)
	case n == shortagesBeforeOneJob && e.jobs > 1:
		e.warn("the machine keeps running short, so games are played one at a time from now on")
	}
	return nil
}

// keepFaults notes, of a spoiled game, the seats that took more than their ration.
// They may have spoiled it, and so get no second chance.
func (t *table) keepFaults() {
	for i, s := range t.seats {
		if s.reusable && s.fault == nil && t.group.Conns[i] == nil || s.call.Conn == nil {
			continue // it is in the pool, or never started
		}
		if fault := s.call.Conn.OverRation(); fault != nil {
			t.forfeits[i] = fault
		}
	}
}

// forfeits are the faults, by seat, with which a game begins.
type forfeits map[int]*game.Fault
