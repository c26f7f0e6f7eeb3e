package check

import (
	"testing"
	"time"
)

func TestASlowFirstGameIsNotCalledASlowStart(t *testing.T) {
	if got := (step{name: startUp}).status(15 * time.Second); got != "start-up and first game: 15 s so far" {
		t.Errorf("got %q", got)
	}
}
