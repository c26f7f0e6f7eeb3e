package progress

import (
	"strings"
	"testing"
	"time"
)

func TestTimeLeftCountsOnlyThisRunsGames(t *testing.T) {
	if got, want := Games(1500, 500, 2000, 10*time.Second, 0), "1,500 of 2,000 games, 50 a second, 10 s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := Games(3, 0, 4, time.Second, 64), "███░ 3 of 4 games"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWarningGoesAboveTheBar(t *testing.T) {
	var screen strings.Builder
	console := &Console{out: &screen, width: func() int { return 6 }}
	drawn := make(chan struct{}, 100)
	stop := console.Watch(func(int) string {
		drawn <- struct{}{}
		return "status"
	})
	<-drawn
	<-drawn // so the first has been drawn
	console.Warn("bot \x1b[2J")
	stop()
	if want := "\r\x1b[Kstatu\r\x1b[Kwarning: bot \\x1b[2J\nstatu\r\x1b[K"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
