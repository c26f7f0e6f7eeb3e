package engine_test

import (
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
)

func TestASlowStartCostsNoMoveTime(t *testing.T) {
	t.Parallel()
	seat := open(t, clockSetup(3, hasty)).against(bot("sleep", "0", "2s")).Record.Seats[1]
	if seat.Fault != nil {
		t.Errorf("got %s", seat.Fault.Detail())
	}
}

func TestTimeOverTheMoveComesOutOfTheBank(t *testing.T) {
	t.Parallel()
	limits := patient
	limits.Move = 50 * time.Millisecond
	rec := open(t, clockSetup(3, limits)).against(bot("work", "1", "300ms")).Record
	const firstTurn = 4
	left, drawn := rec.Play.Banks[firstTurn]
	if spent := limits.Bank - time.Duration(left)*time.Millisecond; !drawn || spent < 200*time.Millisecond || rec.Seats[1].Fault != nil {
		t.Errorf("its first turn was told of %v spent; banks are %v", spent, rec.Play.Banks)
	}
}

func TestTheBankRunsOutOverSeveralMoves(t *testing.T) {
	t.Parallel()
	limits := patient
	limits.Move, limits.Bank = 100*time.Millisecond, time.Second
	fault := open(t, clockSetup(3, limits)).against(bot("work", "-1", "400ms")).Record.Seats[1].Fault
	if fault == nil || fault.Kind != game.Timeout || fault.Request < 2 || fault.Request > 5 {
		t.Errorf("got %+v, want a timeout at about the fourth request", fault)
	} else if !strings.Contains(fault.What, "earlier replies had used up") {
		t.Errorf("got %s", fault.Detail())
	}
}

func TestABotIsPausedDuringOthersTurns(t *testing.T) {
	t.Parallel()
	a := open(t, clockSetup(3, patient))
	// The opponent's start, keep and eight turns take ten times this.
	result := a.play(a.game(1, bot("work", "-1", "200ms"), bot("ponder", "-1"), bot()))
	readings := strings.Fields(string(result.Logs[1]))
	pondered, err := strconv.Atoi(readings[len(readings)-2]) // at its last turn
	if err != nil || pondered > 1000 {
		t.Errorf("it computed for %d ms while its opponent took 2,000 (%v)", pondered, err)
	}
}

func TestABusyMachineCausesNoTimeouts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only Linux says how long a process waited for a core")
	}
	// Eight rivals a core stretch 100 ms of work to about 900.
	for range 8 * min(runtime.NumCPU(), 8) {
		rival := exec.Command(testbot, "spin", "0")
		rival.Stdin = strings.NewReader("\n")
		if err := rival.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			rival.Process.Kill()
			rival.Wait()
		})
	}
	limits := patient
	limits.Move, limits.Bank = 400*time.Millisecond, 0
	a := open(t, clockSetup(3, limits))
	// The second spends its time waiting for the judge to empty a pipe.
	for _, b := range []*setup.Bot{bot("work", "2", "100ms"), bot("stderr", "2")} {
		if fault := a.against(b).Record.Seats[1].Fault; fault != nil {
			t.Errorf("%s: %s", b.Name, fault.Detail())
		}
	}
}

func TestABotThatNeverStartsGetsItsLimitOnceForEachStartLine(t *testing.T) {
	t.Parallel()
	limits := patient
	limits.Startup = 2 * time.Second
	a := open(t, clockSetup(3, limits))
	stuck, working := bot("hang-on", "0", `"seat":0`), bot()
	var waits []time.Duration
	details := map[string]bool{}
	for deal := range 3 {
		for range 3 {
			seat := a.play(a.game(deal, stuck, working, working)).Record.Seats[0]
			waits, details[seat.Fault.Detail()] = append(waits, seat.Timing.Startup.Duration()), true
		}
	}
	// A timeout is charged exactly what was allowed.
	if got := fmt.Sprint(waits); got != "[2s 2s 2s 2s 0s 0s 2s 0s 0s]" || len(details) != 1 {
		t.Errorf("waited %s; the faults read %v", got, details)
	}
	if fault := a.against(stuck).Record.Seats[1].Fault; fault != nil {
		t.Errorf("in a seat where it does start: %s", fault.Detail())
	}
}
