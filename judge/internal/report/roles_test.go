package report_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"botarena/judge/internal/report/replay"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/store"
	"botarena/judge/internal/testkit/replaytest"
)

func TestAPageMarksGuestsAndOpponents(t *testing.T) {
	s := replaytest.Setup("clock", []int{3, 10}, 2, "ada", "bo", "late")
	s.Bots[2].Guest, s.Opponents = true, replaytest.Setup("clock", nil, 1, "ada", "crasher").Bots
	tab := openTab(t, writeReport(t, replaytest.Run(t, s)), "")
	if names := slices.Sorted(slices.Values(tab.texts("#standings td.name .bot"))); !slices.Equal(names, []string{"ada", "bo", "late (guest)"}) {
		t.Errorf("the standings have %q", names)
	}
	if !strings.Contains(tab.text("#trend"), "late (guest)") {
		t.Errorf("the chart has %q", tab.text("#trend"))
	}
	tab.expectCount(".matrix td small", 4) // the members' two, and the guest's row
	tab.expect("#faults td.name .bot", "crasher (opponent)")
	tab.press("#faults", "Watch")
	tab.await(".seat-fault", "It ended without replying")
}

func TestASeatsLogHoldsNothingOfANamesakes(t *testing.T) {
	s := replaytest.Setup("clock", []int{3}, 1, "ada", "bo")
	run, g := &store.Run{Dir: t.TempDir()}, schedule.Generated(s, 0, 1).Seat(append(s.Bots, s.Bots[0]))
	check(t, os.MkdirAll(run.LogDir("ada"), 0o777))
	check(t, os.WriteFile(run.LogPath("ada", g.ID), []byte("=== seat 0 ===\nfirst=== seat 2 ===\nlast\n"), 0o666))
	for seat, want := range []string{"first", "", "last\n"} {
		if log, err := replay.SeatLog(run, g, seat); err != nil || string(log) != want {
			t.Errorf("seat %d has %q, %v", seat, log, err)
		}
	}
}
