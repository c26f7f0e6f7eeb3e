package engine

import (
	"sync/atomic"
	"time"

	"botarena/judge/internal/advice"
	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/setup"
)

// A game's seats share its cores, so those that are asked at once take turns,
// and the others are paused first. Both cost more than a quick reply does, so
// they are spared a bot that has long replied at once.

// A pace is how promptly a bot has answered.
type pace struct {
	starts, moves streak
	crowded       atomic.Bool // it has had so many threads that no rival may run beside it
}

// A streak counts quick replies in a row.
type streak struct{ atomic.Int32 }

// A phase says how long a streak must be for a bot to be asked without a pause
// for the others, and to be asked together with others; and what ends a streak.
type phase struct {
	streak             func(*pace) *streak
	unpaused, together int32
	slow               func(*proc.Call) bool
}

var (
	starting = phase{func(p *pace) *streak { return &p.starts }, 4, 4, func(c *proc.Call) bool { return c.Took > 25*time.Millisecond }}
	// CPU time tells thinking from the delays of a busy machine.
	moving = phase{func(p *pace) *streak { return &p.moves }, 32, 256, func(c *proc.Call) bool { return c.Computed() > 3*time.Millisecond }}
)

func (e *Engine) paceOf(bot *setup.Bot) *pace {
	known, found := e.paces.Load(bot)
	if !found {
		// In a large class most bots play few games. Taking them for quick costs
		// a bot that thinks at most PauseOthersAfter, once.
		first := &pace{}
		first.moves.Store(moving.unpaused)
		known, _ = e.paces.LoadOrStore(bot, first)
	}
	return known.(*pace)
}

// exchange makes the calls of some seats, launching any that has no process.
func (t *table) exchange(in phase, seats []int) error {
	var space [2][8]int
	together, alone := space[0][:0], space[1][:0]
	for _, i := range seats {
		if p := t.seats[i].pace; in.streak(p).Load() >= in.together && !p.crowded.Load() {
			together = append(together, i)
		} else {
			alone = append(alone, i)
		}
	}
	err := t.turn(in, together)
	for n := 0; err == nil && n < len(alone); n++ {
		err = t.turn(in, alone[n:n+1])
	}
	return err
}

func (t *table) turn(in phase, seats []int) error {
	if len(seats) == 0 {
		return nil
	}
	t.calls = t.calls[:0]
	for _, i := range seats {
		t.calls = append(t.calls, &t.seats[i].call)
	}
	if in.streak(t.seats[seats[0]].pace).Load() < in.unpaused {
		t.group.Clear(t.calls...)
	}
	for _, i := range seats {
		if s := &t.seats[i]; s.call.Conn == nil {
			conn, err := proc.StartOn(t.group.Cores, t.engine.box, &s.Bot.Program, t.player(s).limits)
			if err != nil {
				return err
			}
			s.call.Conn, t.group.Conns[i] = conn, conn
		}
	}
	if err := t.group.Exchange(t.ctx, t.calls...); err != nil {
		return err
	}
	for _, i := range seats {
		s := &t.seats[i]
		if seen := s.call.Evidence; seen != nil {
			s.call.Fault = advice.Case{Evidence: *seen, Bot: s.Bot, Request: s.line, Confined: t.engine.Protection().Files, Threads: t.engine.Threads()}.Fault()
		}
		if s.call.Conn.Crowded() {
			s.pace.crowded.Store(true)
		}
		if streak := in.streak(s.pace); in.slow(&s.call) {
			streak.Store(0)
		} else if streak.Load() < in.together {
			streak.Add(1)
		}
	}
	return nil
}
