package engine_test

import (
	"runtime"
	"strings"
	"testing"

	"botarena/judge/internal/setup"
)

// coresLogged plays two quick bots and another on one worker, until one's log shows
// it on a single core or the games run out. It returns that log's lists of cores.
func coresLogged(t *testing.T, reuse bool, games int, other *setup.Bot) []string {
	if runtime.NumCPU() < 2 {
		t.Skip("there is only one core")
	}
	s := clockSetup(3, patient)
	if reuse {
		s.Reuse = setup.ReuseAlways
	}
	a, quick, logger := open(t, s), bot(), bot("await-cores", "2")
	worker := a.engine.NewWorker()
	defer worker.Close()
	for deal := range games {
		result := a.playWith(worker, a.game(deal, quick, logger, other))
		_, logged, _ := strings.Cut(string(result.Logs[1]), "cores:")
		lists := strings.Fields(logged)
		if fault := result.Record.Seats[1].Fault; fault != nil || len(lists) == 0 {
			t.Fatalf("it logged %q, and its fault is %+v", lists, fault)
		}
		if isOneCore(lists[0]) {
			return lists
		}
	}
	return nil
}

func isOneCore(list string) bool { return !strings.ContainsAny(list, ",-") }

func TestAQuickBotSharesACoreUntilItKeepsTheJudgeWaiting(t *testing.T) {
	lists := coresLogged(t, true, 5000, bot())
	if len(lists) != 2 || isOneCore(lists[1]) {
		t.Errorf("it ran on %q, want one core and then all", lists)
	}
}

func TestOtherGamesHaveEveryCore(t *testing.T) {
	for name, c := range map[string]struct {
		reuse bool
		other *setup.Bot
	}{
		"no reuse":           {false, bot()},
		"one is not reused":  {true, bot("once", "0")},
		"one of them thinks": {true, bot("work", "2", "10ms")},
	} {
		t.Run(name, func(t *testing.T) {
			if lists := coresLogged(t, c.reuse, 30, c.other); lists != nil {
				t.Errorf("it ran on %q", lists)
			}
		})
	}
}
