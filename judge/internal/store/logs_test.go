package store

import (
	"os"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/setup"
)

func TestLogsKeepToTheirBudget(t *testing.T) {
	w := &Writer{
		Run:     &Run{Dir: t.TempDir(), Manifest: Manifest{Setup: &setup.Setup{Bots: []*setup.Bot{{Name: "../loud"}}}}},
		logs:    logSpace{used: map[string]int64{}, dropped: map[string]bool{}},
		resumed: true,
	}
	half := make([]byte, LogBudget/2)
	for i, step := range []struct {
		game  string
		fault *game.Fault
		kept  bool
	}{
		{"g1", nil, true}, {"g2", nil, true}, {"g3", nil, false},
		{"g1", nil, true}, // in the place of its old log
		{"g4", &game.Fault{}, true}, {"g5", &game.Fault{}, true}, {"g6", &game.Fault{}, false},
	} {
		if err := w.writeLog(step.game, record.Seat{Bot: "../loud", Fault: step.fault}, half); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(w.LogPath("../loud", step.game)); (err == nil) != step.kept {
			t.Errorf("step %d: kept is %v", i, err == nil)
		}
	}
	if warnings := w.LogWarnings(); len(warnings) != 1 {
		t.Errorf("got %q", warnings)
	}
}
