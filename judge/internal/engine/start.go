package engine

import (
	"time"

	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/setup"
)

// takeSpares seats what processes the pool has, preferring those on a core.
func (t *table) takeSpares(core affinity.Set) {
	if t.match.Reuse == setup.NoReuse {
		return
	}
	dealt := secretsOf(t.match.Deal)
	fits := func(met secrets) bool { return t.match.Reuse == setup.ReuseAlways || met != nil && !met.shares(dealt) }
	for i := range t.seats {
		s := &t.seats[i]
		idle := t.engine.pool.take(t.player(s), core, fits)
		s.met = idle.met
		t.group.Conns[i], s.cpuUsed, s.reused, s.quick = idle.conn, idle.cpuUsed, idle.conn != nil, idle.quick
	}
}

// start gives every seat a process that is ready, or retires it.
func (t *table) start() error {
	began, spec := time.Now(), t.match.Rules.Spec()
	cell := spec.Describe(t.match.Deal.Params)
	lines := make([][]byte, len(t.seats))
	var reused, fresh []int
	for i := range t.seats {
		s := &t.seats[i]
		lines[i] = record.StartLine(spec, t.match.Deal, i)
		t.tell(Event{Kind: Sent, Seat: i, Line: lines[i]})
		if s.Person != nil {
			continue
		}
		var forfeit *game.Fault
		s.patience, forfeit = t.engine.nonstarters.patience(entrant{s.Bot, cell}, lines[i], s.patience)
		if forfeit != nil {
			t.Retire(i, forfeit)
			continue
		}
		if s.reused {
			reused = append(reused, i)
		} else {
			fresh = append(fresh, i)
		}
	}

	faults, err := t.greet(reused, lines)
	if err != nil {
		return err
	}
	for _, i := range reused {
		if faults[i] == nil {
			continue
		}
		// What an earlier game left behind is no fault in this one.
		if faults[i].Kind == game.Timeout {
			t.engine.stopReusing(t.seats[i].Bot, faults[i])
		}
		t.dismiss(i)
		t.seats[i], fresh = t.engine.newSeat(t.seats[i].Seat), append(fresh, i)
	}

	if faults, err = t.greet(fresh, lines); err != nil {
		return err
	}
	for _, i := range fresh {
		if faults[i] != nil {
			t.Retire(i, faults[i])
		}
		t.engine.nonstarters.note(entrant{t.seats[i].Bot, cell}, lines[i], began, t.seats[i].fault)
	}
	return t.err
}

// greet sends start to some seats, launching those that have no process, and
// returns the faults by seat.
func (t *table) greet(seats []int, lines [][]byte) ([]*game.Fault, error) {
	for _, i := range seats {
		s := &t.seats[i]
		s.line = lines[i]
		s.call = proc.Call{Conn: t.group.Conns[i], Line: lines[i], Allowed: s.patience, Limit: "its startup limit (" + s.Limits.Startup.String() + ")"}
	}
	startup, move := t.seats[0].Limits.Startup, t.seats[0].Limits.Move
	for _, s := range t.match.Seats[1:] {
		startup, move = min(startup, s.Limits.Startup), min(move, s.Limits.Move)
	}
	t.group.PauseOthersAfter = pauseAfter(startup, 50*time.Millisecond)
	if err := t.exchange(starting, seats); err != nil {
		return nil, err
	}
	t.group.PauseOthersAfter = pauseAfter(move, 5*time.Millisecond)
	faults := make([]*game.Fault, len(t.seats))
	for _, i := range seats {
		s := &t.seats[i]
		s.timing.Startup = record.InMicros(s.call.Took)
		if faults[i] = s.call.Fault; faults[i] == nil {
			s.reusable, faults[i] = parseReady(s.call.Reply)
		}
	}
	return faults, nil
}

// pauseAfter is how long a request may be open before the other bots are paused.
func pauseAfter(limit, atMost time.Duration) time.Duration {
	return min(max(limit/200, time.Millisecond), atMost)
}
