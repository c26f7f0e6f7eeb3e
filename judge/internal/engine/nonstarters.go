package engine

import (
	"maps"
	"sync"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
)

// A bot that has timed out at start this often in a cell, and never answered,
// is from then on given a fraction of the limit, and none for a start message
// that it has already timed out on. It is never written off: if it hangs only
// in some seats or deals, it still plays the others, whichever came first.
const (
	timeoutsBeforeShortening = 3
	shortenedFraction        = 10
)

// nonstarters remembers which bots time out at start.
type nonstarters struct {
	mutex   sync.Mutex
	entries map[entrant]*startHistory
}

type entrant struct {
	bot  *setup.Bot
	cell string
}

type startHistory struct {
	answered bool
	timeouts int
	latest   time.Time
	faults   map[string]*game.Fault // by start message
}

// patience returns how much of the limit to wait for an answer to start or, if
// there is no point in waiting, the fault that would come of it.
func (n *nonstarters) patience(who entrant, start []byte, limit time.Duration) (time.Duration, *game.Fault) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	history := n.entries[who]
	if history == nil || history.answered || history.timeouts < timeoutsBeforeShortening {
		return limit, nil
	}
	return limit / shortenedFraction, history.faults[string(start)]
}

// note records how a start that began at that time went.
func (n *nonstarters) note(who entrant, start []byte, began time.Time, fault *game.Fault) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	history := n.entries[who]
	if history == nil {
		if n.entries == nil {
			n.entries = map[entrant]*startHistory{}
		}
		history = &startHistory{faults: map[string]*game.Fault{}}
		n.entries[who] = history
	}
	if history.answered = history.answered || fault == nil || fault.Kind != game.Timeout; history.answered {
		history.faults = nil
		return
	}
	// A deal's messages don't come again once its games are over.
	const mostRemembered = 1024
	if len(history.faults) == mostRemembered {
		clear(history.faults)
	}
	history.faults[string(start)] = fault
	// Timeouts that overlap may have one cause, such as a cold disk.
	if began.After(history.latest) {
		history.timeouts, history.latest = history.timeouts+1, time.Now()
	}
}

func (n *nonstarters) forget(bot *setup.Bot) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	maps.DeleteFunc(n.entries, func(who entrant, _ *startHistory) bool { return who.bot == bot })
}
