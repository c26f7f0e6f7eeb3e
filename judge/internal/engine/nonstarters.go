package engine

import (
	"sync"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
)

// timeoutsToBeSure is how often a bot must time out at start, and never answer,
// before a start line that it has failed is not waited for again.
const timeoutsToBeSure = 3

// nonstarters remembers the start lines on which bots timed out.
type nonstarters struct {
	mutex sync.Mutex
	bots  map[*setup.Bot]*startHistory
}

type startHistory struct {
	answered bool
	timeouts int
	latest   time.Time
	faults   map[string]*game.Fault // by start line
}

// known returns the fault that would come of a start line, or nil.
func (n *nonstarters) known(bot *setup.Bot, start []byte) *game.Fault {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if history := n.bots[bot]; history != nil && history.timeouts >= timeoutsToBeSure {
		return history.faults[string(start)]
	}
	return nil
}

// note records how a start that began at that time went.
func (n *nonstarters) note(bot *setup.Bot, start []byte, began time.Time, fault *game.Fault) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	history := n.bots[bot]
	if history == nil {
		history = &startHistory{}
		put(&n.bots, bot, history)
	}
	if history.answered || fault == nil || fault.Kind != game.Timeout {
		*history = startHistory{answered: true}
		return
	}
	// A deal's lines don't come again once its games are over.
	const mostRemembered = 1024
	if len(history.faults) == mostRemembered {
		clear(history.faults)
	}
	put(&history.faults, string(start), fault)
	// Timeouts that overlap may have one cause, such as a cold disk.
	if began.After(history.latest) {
		history.timeouts, history.latest = history.timeouts+1, time.Now()
	}
}

func (n *nonstarters) forget(bot *setup.Bot) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	delete(n.bots, bot)
}
