package engine

import (
	"time"

	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/schedule"
)

// takeSpares seats what processes the pool has, preferring those on a core.
func (t *table) takeSpares(core affinity.Core) {
	for i := range t.seats {
		s := &t.seats[i]
		idle := t.host.pool.take(s.bot, core)
		t.group.Conns[i], s.cpuUsed, s.reused, s.quick = idle.conn, idle.cpuUsed, idle.conn != nil, idle.quick
	}
}

// start gives every seat a process that is ready, or retires it.
func (t *table) start(g schedule.Game) error {
	began := time.Now()
	lines := make([][]byte, len(t.seats))
	var reused, fresh []int
	for i := range t.seats {
		s := &t.seats[i]
		lines[i] = startLine(t.host.setup.Game, g.Deal, i)
		var forfeit *game.Fault
		if s.patience, forfeit = t.host.nonstarters.patience(entrant{s.bot, g.Cell}, lines[i], s.patience); forfeit != nil {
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
			t.host.pool.bar(t.seats[i].bot, faults[i])
		}
		t.dismiss(i)
		t.seats[i], fresh = t.host.newSeat(t.seats[i].bot), append(fresh, i)
	}

	if faults, err = t.greet(fresh, lines); err != nil {
		return err
	}
	for _, i := range fresh {
		if faults[i] != nil {
			t.Retire(i, faults[i])
		}
		t.host.nonstarters.note(entrant{t.seats[i].bot, g.Cell}, lines[i], began, t.seats[i].fault)
	}
	return t.err
}

// greet sends start to some seats, launching those that have no process, and
// returns the faults by seat.
func (t *table) greet(seats []int, lines [][]byte) ([]*game.Fault, error) {
	calls := make([]*proc.Call, len(seats))
	for n, i := range seats {
		if t.group.Conns[i] == nil {
			conn, err := proc.Start(t.host.box, &t.seats[i].bot.Program)
			if err != nil {
				return nil, err
			}
			t.group.Conns[i] = conn
		}
		calls[n] = &proc.Call{Conn: t.group.Conns[i], Line: lines[i], Allowed: t.seats[i].patience, Limit: t.host.startupLimit}
	}
	limits := t.host.setup.Limits
	t.group.Glance = glance(limits.Startup, 50*time.Millisecond)
	if err := t.group.Exchange(t.ctx, calls...); err != nil {
		return nil, err
	}
	t.group.Glance = glance(limits.Move, 5*time.Millisecond)
	faults := make([]*game.Fault, len(t.seats))
	for n, i := range seats {
		s := &t.seats[i]
		s.timing.Startup = record.InMicros(calls[n].Took)
		if faults[i] = calls[n].Fault; faults[i] == nil {
			s.reusable, faults[i] = parseReady(calls[n].Reply)
		}
	}
	return faults, nil
}

// glance is too short a part of a limit for what a bot computes in it to matter.
func glance(limit, atMost time.Duration) time.Duration {
	return min(max(limit/200, time.Millisecond), atMost)
}
