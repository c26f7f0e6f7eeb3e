package engine_test

import (
	"reflect"
	"regexp"
	"testing"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/setup"
)

func TestReuseKeepsOnlyProcessesThatOfferIt(t *testing.T) {
	for name, c := range map[string]struct {
		reuse bool
		bot   *setup.Bot
		want  int
	}{
		"on":  {true, bot("pid", "0"), 1},
		"off": {false, bot("pid", "0"), 3},
	} {
		t.Run(name, func(t *testing.T) {
			s := clockSetup(3, patient)
			if c.reuse {
				s.Reuse = setup.ReuseAlways
			}
			a, processes := open(t, s), map[string]bool{}
			for range 3 {
				processes[regexp.MustCompile(`born \d+`).FindString(string(a.against(c.bot).Logs[1]))] = true
			}
			if len(processes) != c.want || processes[""] {
				t.Errorf("three games used the processes %v, want %d", processes, c.want)
			}
		})
	}
}

func TestReuseChangesNoResult(t *testing.T) {
	bots := []*setup.Bot{
		bot(), bot("once", "0"), bot("crash", "5"), bot("stray", "9"), bot("stray", "10"), bot("leave", "9"),
		bot("answer-end", "10"), bot("age", "2"),
	}
	play := func(reuse bool) (games []*record.Record) {
		s := clockSetup(3, patient)
		if reuse {
			s.Reuse = setup.ReuseAlways
		}
		a := open(t, s)
		for i := range 3 * len(bots) {
			rec := a.play(a.game(i, bots[i%len(bots)], bots[(i+1)%len(bots)], bots[(i+2)%len(bots)])).Record
			for seat := range rec.Seats {
				rec.Seats[seat].Timing, rec.Seats[seat].ProcessGames = record.Timing{}, 0
			}
			rec.Play.Banks, rec.Play.Took, rec.Play.Logged = nil, nil, nil
			games = append(games, rec)
		}
		return games
	}
	fresh, reused := play(false), play(true)
	for i := range fresh {
		if !reflect.DeepEqual(fresh[i], reused[i]) {
			t.Errorf("game %d:\nfresh  %+v\nreused %+v", i, fresh[i].Seats, reused[i].Seats)
		}
	}
}

func TestABotThatHangsAfterItsGameIsWaitedForOnce(t *testing.T) {
	t.Parallel()
	s := clockSetup(3, patient)
	s.Reuse, s.Limits.Startup = setup.ReuseAlways, 2*time.Second
	a, sleepy := open(t, s), bot("hang", "10")
	for range 2 {
		if fault := a.against(sleepy).Record.Seats[1].Fault; fault != nil {
			t.Error(fault.Detail())
		}
	}
	if fault := a.engine.ReuseFault(sleepy); fault == nil || fault.Kind != game.Timeout {
		t.Errorf("it is still reused, or was barred for %+v", fault)
	}
}
