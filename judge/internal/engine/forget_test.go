package engine_test

import (
	"regexp"
	"testing"

	"botarena/judge/internal/setup"
)

func TestAForgottenBotGetsANewProcess(t *testing.T) {
	s := clockSetup(3, patient)
	s.Reuse = setup.ReuseAlways
	a, b := open(t, s), bot("pid", "0")
	process := func() string { return regexp.MustCompile(`born \d+`).FindString(string(a.against(b).Logs[1])) }
	first, reused := process(), process()
	a.engine.Forget(b)
	if next := process(); first != reused || next == first || next == "" {
		t.Errorf("it played in %q and %q, and once forgotten in %q", first, reused, next)
	}
}
