package engine_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
)

func TestAFaultRetiresOneSeatAndSaysWhy(t *testing.T) {
	slowStart, small := hasty, patient
	slowStart.Startup, small.Memory = 2*time.Second, 100<<20
	say := func(request, line string) []string { return []string{"say", request, line} }
	for name, c := range map[string]struct {
		bot     []string
		cards   int
		limits  setup.Limits
		kind    game.FaultKind
		request int
		detail  string
	}{
		"sleeps for ever":     {[]string{"hang", "3"}, 3, hasty, game.Timeout, 3, `move limit \(200ms\) and its bank \(300ms\): it sat idle`},
		"computes for ever":   {[]string{"spin", "2"}, 3, hasty, game.Timeout, 2, `it was (computing|starved)`},
		"prints for ever":     {[]string{"babble", "2"}, 3, hasty, game.Timeout, 2, `no reply within`},
		"replies too late":    {[]string{"sleep", "2", "20s"}, 3, hasty, game.Timeout, 2, `sat idle`},
		"never flushes":       {[]string{"mute", "1"}, 3, hasty, game.Timeout, 1, `sat idle and sent nothing.*flush`},
		"never ends its line": {[]string{"unfinished", "1"}, 3, hasty, game.Timeout, 1, `line unfinished: «{"keep":\[0\]}».*newline`},
		"prints no reply":     {say("1", `ok {"keep":[]}`), 3, hasty, game.Timeout, 1, `text before its reply.*«ok {"keep.*start the reply's line with {`},
		"never starts":        {[]string{"hang", "0"}, 3, slowStart, game.Timeout, 0, `startup limit \(2s\)`},
		"never reads":         {[]string{"deaf", "0"}, 100_000, hasty, game.Timeout, 1, `did not read the request`},

		"exits, leaving a child on stdout": {[]string{"crash", "4"}, 3, patient, game.Crash, 4, `exit status 3.*out of ideas`},
		"exits at once":                    {[]string{"unknown"}, 3, patient, game.Crash, 0, `exit status 64.*no such habit`},
		"exits after one move":             {[]string{"leave", "2"}, 3, patient, game.Crash, 3, `exit status 0.*until stdin ends`},
		"closes stdout":                    {[]string{"close", "2"}, 3, patient, game.Crash, 2, `closed its stdout`},
		"takes too much memory":            {[]string{"hog", "2", "200"}, 3, small, game.Memory, 2, `limits.memory`},

		"prints a Python dict":  {say("1", `{'keep': [0]}`), 3, patient, game.Malformed, 1, `«{'keep': \[0\]}».*json.dumps`},
		"prints half an object": {say("1", `{"keep": [`), 3, patient, game.Malformed, 1, `stops before.*«{"keep": \[».*one line`},
		"prints two objects":    {say("1", `{"keep":[]}{}`), 3, patient, game.Malformed, 1, `not JSON from byte 12`},
		"floods one line":       {[]string{"flood", "1"}, 3, patient, game.Malformed, 1, `more than 4 MiB`},

		"is not ready":        {say("0", `{}`), 3, patient, game.Illegal, 0, `{"ready":true}`},
		"replies {}":          {say("1", `{}`), 3, patient, game.Illegal, 1, `no "keep".*indexes from 0 to 2.*for debugging`},
		"keeps null":          {say("1", `{"keep":null}`), 3, patient, game.Illegal, 1, `not a list`},
		"keeps by name":       {say("1", `{"keep":["A<B"]}`), 3, patient, game.Illegal, 1, `not a list of whole numbers`},
		"keeps twice":         {say("1", `{"keep":[1,1]}`), 3, patient, game.Illegal, 1, `holds 1 twice`},
		"keeps too far":       {say("1", `{"keep":[3]}`), 3, patient, game.Illegal, 1, `holds 3, which is out of range`},
		"keeps from no cards": {say("1", `{"keep":[0]}`), 0, patient, game.Illegal, 1, `no cards were dealt`},
		"capitalises a key":   {say("1", `{"Keep":[]}`), 3, patient, game.Illegal, 1, `no "keep"`},
		"plays another's":     {say("2", `{"letter":"Z","hour":5}`), 3, patient, game.Illegal, 2, `"Z", which it doesn't hold.*in hand \([A-X ]{15}\)`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seat := open(t, clockSetup(c.cards, c.limits)).against(bot(c.bot...)).Record.Seats[1]
			if seat.Fault == nil {
				t.Fatal("no fault")
			}
			if seat.Fault.Kind != c.kind || seat.Fault.Request != c.request || !regexp.MustCompile("(?s)"+c.detail).MatchString(seat.Fault.Detail()) {
				t.Errorf("got %s at request %d: %s\nwant %s at %d: %s", seat.Fault.Kind, seat.Fault.Request, seat.Fault.Detail(), c.kind, c.request, c.detail)
			}
			if seat.Rank != 3 || seat.Score > 0 {
				t.Errorf("the retired seat has rank %d and score %v", seat.Rank, seat.Score)
			}
		})
	}
}

func TestMemoryIsAFaultAtTheRequestThatTookIt(t *testing.T) {
	small := patient
	small.Memory = 40 << 20
	a := open(t, clockSetup(3, small))
	for _, request := range []int{1, 5, 9} { // the last is too late for a check between replies
		fault := a.against(bot("spike", fmt.Sprint(request), "45")).Record.Seats[1].Fault
		if fault == nil || fault.Kind != game.Memory || fault.Request != request {
			t.Errorf("passing the limit at request %d gives %+v", request, fault)
		}
	}
}

func TestUntidyBotsPlayNormally(t *testing.T) {
	a := open(t, clockSetup(10, patient))
	want := a.against(bot()).Record.Play.Replies
	for name, c := range map[string]struct {
		bot []string
		log string
	}{
		"chatter":                  {[]string{"print", "-1", "thinking..."}, `^--- stdout ---\n(thinking...\n){11}$`},
		"a bare number":            {[]string{"print", "2", "8"}, `^--- stdout ---\n8\n$`},
		"terminal escapes":         {[]string{"print", "2", "\x1b[2Jgone\xff"}, `\\x1b\[2Jgone\\xff\n$`},
		"much stderr":              {[]string{"stderr", "-1"}, `^--- stderr ---\nfirst\nx+\n\[… 11,4\d\d,\d+ bytes left out …\]\nx+\nlast\n$`},
		"pieces, a BOM and CRLF":   {[]string{"pieces", "-1"}, `^$`},
		"padding":                  {[]string{"padded", "-1"}, `^$`},
		"exits after its last one": {[]string{"leave", "9"}, `^$`},
		"a child that stays":       {[]string{"linger", "0"}, `^$`},
		"ignores the end":          {[]string{"hang", "10"}, `^$`},
	} {
		t.Run(name, func(t *testing.T) {
			result := arena{t, a.setup, a.engine}.against(bot(c.bot...))
			if fault := result.Record.Seats[1].Fault; fault != nil {
				t.Fatal(fault.Detail())
			}
			for i, reply := range result.Record.Play.Replies {
				if string(reply) != string(want[i]) {
					t.Errorf("reply %d is stored as %.80s, want %s", i, reply, want[i])
				}
			}
			if log := result.Logs[1]; len(log) > proc.LogCap+100 || !regexp.MustCompile(c.log).Match(log) {
				t.Errorf("the log, of %d bytes, begins %.200q; want %s", len(log), log, c.log)
			}
		})
	}
}

func TestKeepingAHundredThousandCardsFits(t *testing.T) {
	seat := open(t, clockSetup(100_000, patient)).against(bot("keep-all", "1")).Record.Seats[1]
	if seat.Fault != nil || seat.Details[0] != game.Int(100_000) {
		t.Errorf("kept %v, with fault %+v", seat.Details[0], seat.Fault)
	}
}

func TestALongIllegalReplyIsNotStored(t *testing.T) {
	result := open(t, clockSetup(3, patient)).against(bot("say", "1", `{"keep":"`+strings.Repeat("x", 100_000)+`"}`))
	if size := len(result.Record.Play.Replies[1]) + len(result.Record.Seats[1].Fault.Detail()); size > 1000 {
		t.Errorf("the record spends %d bytes on it", size)
	}
}

func TestRetiredSeatsShareTheLastRank(t *testing.T) {
	a := open(t, clockSetup(1, patient))
	seats := a.play(a.game(1, bot("crash", "0"), bot(), bot("crash", "5"))).Record.Seats
	if seats[0].Rank != 2 || seats[1].Rank != 1 || seats[2].Rank != 2 {
		t.Errorf("got %+v", seats)
	}
}

func TestCancellingCutsAGameShort(t *testing.T) {
	endless := patient
	endless.Bank = time.Hour
	a := open(t, clockSetup(3, endless))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if result, err := a.engine.Play(ctx, a.match(a.game(1, bot(), bot("hang", "2"), bot())), nil); result != nil || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, %v", result, err)
	}
}
