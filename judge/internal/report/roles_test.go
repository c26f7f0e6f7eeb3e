package report_test

import (
	"slices"
	"strings"
	"testing"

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
	tab.expectCount(".matrix", 0)
	tab.expectCount("#opponents tbody tr", 6)
	tab.expect("#faults td.name .bot", "crasher (opponent)")
	tab.press("#faults", "Watch")
	tab.await(".seat-fault", "It ended without replying")
}
