package proc

import (
	"testing"
	"time"

	"botarena/judge/internal/sandbox/machine"
)

func TestOnlySleepCountsAsASuspend(t *testing.T) {
	log, before := sleepLog{total: machine.Asleep()}, time.Now().Add(-time.Millisecond)
	if log.since(before, machine.Asleep()) {
		t.Error("a step of the date alone was taken for a suspend")
	}
	slept := log.total + time.Minute
	for game := range 2 {
		if !log.since(before, slept) {
			t.Errorf("a suspend was not seen by game %d", game)
		}
	}
	if log.since(time.Now(), slept) {
		t.Error("a suspend spoiled a later game")
	}
}
