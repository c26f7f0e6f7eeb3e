package engine_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"botarena/judge/internal/engine"
	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
)

// exchanges replays a game after a round trip through JSON, and returns one seat's part.
func (a arena) exchanges(g schedule.Game, rec *record.Record, seat int) []record.Exchange {
	a.Helper()
	line, err := json.Marshal(rec)
	if err != nil {
		a.Fatal(err)
	}
	var stored record.Record
	if err := json.Unmarshal(line, &stored); err != nil {
		a.Fatal(err)
	}
	transcript, err := games.Replay(a.setup, g.Deal, &stored)
	if err != nil {
		a.Fatal(err)
	}
	return slices.DeleteFunc(transcript.Exchanges, func(e record.Exchange) bool { return e.Seat != seat })
}

func TestReplayRebuildsTheLinesThatWereSent(t *testing.T) {
	limits := patient
	limits.Move = time.Microsecond // so that every request is told another bank
	a := open(t, clockSetup(5, limits))
	for _, opponent := range [][]string{{}, {"crash", "0"}, {"crash", "4"}, {"say", "3", "{}"}, {"say", "1", "{"}} {
		g := a.game(1, bot(opponent...), bot("echo", "-1"), bot())
		result := a.play(g)
		replayed := "--- stderr ---\n"
		for _, exchange := range a.exchanges(g, result.Record, 1) {
			replayed += string(exchange.Sent) + "\n"
		}
		if replayed != string(result.Logs[1]) {
			t.Errorf("against %v, the bot read\n%s\nand the replay has\n%s", opponent, result.Logs[1], replayed)
		}
	}
}

func TestReplayRefusesARecordThatDoesNotFit(t *testing.T) {
	a := open(t, clockSetup(5, patient))
	g := a.game(1, bot(), bot(), bot())
	for name, spoil := range map[string]func(*record.Record){
		"score":       func(rec *record.Record) { rec.Seats[0].Score++ },
		"short":       func(rec *record.Record) { rec.Play.Seats, rec.Play.Replies = rec.Play.Seats[:5], rec.Play.Replies[:5] },
		"uneven":      func(rec *record.Record) { rec.Play.Replies = nil },
		"absent seat": func(rec *record.Record) { rec.Play.Seats[0] = 7 },
	} {
		rec := a.play(g).Record
		spoil(rec)
		if _, err := games.Replay(a.setup, g.Deal, rec); err == nil || !strings.Contains(err.Error(), g.ID) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFeedStopsAtTheFirstDifference(t *testing.T) {
	a := open(t, clockSetup(5, patient))
	g := a.game(1, bot(), bot(), bot())
	exchanges := a.exchanges(g, a.play(g).Record, 2)
	for _, c := range []struct {
		bot     []string
		matched int
		reply   string
		fault   game.FaultKind
	}{
		{[]string{"padded", "-1"}, 11, "", ""},
		{[]string{"say", "1", `{"keep": [ 2 ]}`}, 1, `{"keep":[2]}`, ""},
		{[]string{"crash", "4"}, 4, "", game.Crash},
		{[]string{"say", "0", "{}"}, 0, "", game.Illegal},
	} {
		feeding, err := a.engine.Feed(t.Context(), engine.Seat{Bot: bot(c.bot...), Limits: patient}, exchanges)
		if err != nil {
			t.Fatal(err)
		}
		var kind game.FaultKind
		if feeding.Fault != nil {
			kind = feeding.Fault.Kind
		}
		if feeding.Matched != c.matched || string(feeding.Reply) != c.reply || kind != c.fault {
			t.Errorf("%v: matched %d, then %s with fault %q", c.bot, feeding.Matched, feeding.Reply, kind)
		}
	}
}
