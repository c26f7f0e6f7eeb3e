package match

import (
	"sync"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
)

// A bot that has never answered start in a cell forfeits without being waited
// for, once it has timed out this often on the same start message, or on this
// many different ones. That covers every seat of a Clock deal and one more, so
// a bot that hangs only in one seat or on one deal loses only those games.
const (
	sameStartTimeouts     = 2
	distinctStartTimeouts = 4
)

// nonstarters remembers which bots time out at start.
type nonstarters struct {
	mutex   sync.Mutex
	entries map[entrant]*startHistory
}

type entrant struct {
	bot  *setup.Bot
	cell int
}

type startHistory struct {
	answered bool
	timeouts map[string]int // by start message
	latest   time.Time
	fault    *game.Fault
}

// forfeit returns the fault that the bot would get if it were waited for, or nil.
func (n *nonstarters) forfeit(bot *setup.Bot, cell int, start []byte) *game.Fault {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	history := n.entries[entrant{bot, cell}]
	if history == nil || history.answered ||
		history.timeouts[string(start)] < sameStartTimeouts && len(history.timeouts) < distinctStartTimeouts {
		return nil
	}
	return history.fault
}

// note records how a start that began at that time went.
func (n *nonstarters) note(bot *setup.Bot, cell int, start []byte, began time.Time, fault *game.Fault) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	history := n.entries[entrant{bot, cell}]
	if history == nil {
		if n.entries == nil {
			n.entries = map[entrant]*startHistory{}
		}
		history = &startHistory{timeouts: map[string]int{}}
		n.entries[entrant{bot, cell}] = history
	}
	switch {
	case fault == nil || fault.Kind != game.Timeout:
		history.answered = true
	// Timeouts that overlap may have one cause, such as a cold disk.
	case began.After(history.latest):
		history.timeouts[string(start)]++
		history.latest, history.fault = time.Now(), fault
	}
}
