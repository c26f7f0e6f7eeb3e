package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"

	suite "botarena/judge/internal/command/conformance"
	"botarena/judge/internal/engine"
	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/record"
	"botarena/judge/internal/setup"
)

// The checks return errors, so that mutants_test.go can show them failing.
func passes(t *testing.T, check func(*subject) error) {
	eachGame(t, func(t *testing.T, s *subject) {
		if err := check(s); err != nil {
			t.Error(err)
		}
	})
}

func TestSameSeedSameRecord(t *testing.T) { passes(t, checkRepeatable) }
func TestAnyRequestCanFault(t *testing.T) { passes(t, checkFaults) }
func TestNothingHiddenLeaks(t *testing.T) { passes(t, checkSecrecy) }

// checkRepeatable plays a deal on new processes, and again on ones that have
// played another deal first.
func checkRepeatable(s *subject) error {
	if err := suite.Repeats(s.rules, s.play(s.deal(1), s.strong, nil)); err != nil {
		return err
	}
	untimed := func(result *engine.Result) string {
		for seat := range result.Record.Seats {
			result.Record.Seats[seat].Timing, result.Record.Seats[seat].ProcessGames = record.Timing{}, 0
		}
		result.Record.Play.Took, result.Record.Play.Logged = nil, nil
		return string(must(json.Marshal(result.Record)))
	}
	for _, bot := range []string{s.strong, s.weak} {
		first := untimed(s.newEngine()(s.seat(1, bot)))
		play := s.newEngine()
		play(s.seat(2, bot))
		if again := untimed(play(s.seat(1, bot))); again != first {
			return fmt.Errorf("one deal gave two records:\n%s\n%s", first, again)
		}
	}
	return nil
}

// checkFaults spoils each request of a game in turn, in every way.
func checkFaults(s *subject) error {
	deal := s.deal(1)
	clean := s.play(deal, s.strong, nil)
	if err := s.checkOutcome(clean); err != nil {
		return err
	}
	ceilings := s.ceilings(deal)
	for _, slip := range suite.Slips(clean, suite.Junk) {
		got, retired := s.play(deal, s.strong, &slip), []int{slip.Seat}
		if slip.All {
			retired = slices.Sorted(maps.Keys(got.Faults))
		}
		err := s.checkOutcome(got, retired...)
		for seat, fault := range got.Faults {
			if fault.What == "" || fault.Kind != game.Crash && fault.Fix == "" {
				return fmt.Errorf("the fault %+v doesn't say what was wrong and what is legal", *fault)
			}
			err = errors.Join(err, suite.NoGain(got, seat, ceilings[seat]))
		}
		if err != nil {
			return fmt.Errorf("when %s: %w", slip, err)
		}
	}
	return nil
}

// ceilings are what the weak bot scores in each seat, playing legally.
func (s *subject) ceilings(deal game.Deal) []float64 {
	ceilings := make([]float64, s.setup.Game.Seats)
	for seat := range ceilings {
		lineup := slices.Repeat([]string{s.strong}, len(ceilings))
		lineup[seat] = s.weak
		ceilings[seat] = s.playLineup(deal, lineup, nil).Outcome.Scores[seat]
	}
	return ceilings
}

// checkOutcome checks a game in which exactly these seats should be retired.
func (s *subject) checkOutcome(got *suite.Game, retired ...int) error {
	spec, outcome := s.setup.Game, got.Outcome
	if err := suite.Ended(spec, got); err != nil {
		return err
	}
	if seats := slices.Sorted(maps.Keys(got.Faults)); !slices.Equal(seats, retired) {
		return fmt.Errorf("seats %v were retired, want %v", seats, retired)
	}
	if outcome.Note != nil && !json.Valid(outcome.Note) || len(outcome.Story.Frames(game.Everyone)) == 0 {
		return errors.New("the game has a broken note or no frames")
	}
	for seat := game.Everyone; seat < spec.Seats; seat++ {
		if _, err := json.Marshal(outcome.Story.View(seat)); err != nil {
			return err
		}
	}
	return nil
}

// checkSecrecy compares, at each request, a seat's messages in twin games.
func checkSecrecy(s *subject) error {
	twinsDiffered := false
	for number := 1; number <= 2; number++ {
		deal := s.deal(number)
		whole := s.play(deal, s.strong, nil)
		if err := suite.SeedHidden(s.setup.Game, whole); err != nil {
			return err
		}
		clean := whole.Exchanges
		for n := range clean {
			otherDeal, script := s.twin(s.t, s, deal, slices.Clone(clean[:n+1]))
			base, other := s.replay(deal, clean[:len(script)]), s.replay(otherDeal, script)
			if err := errors.Join(base.Err, other.Err); err != nil {
				return err
			}
			seat := script[len(script)-1].Seat
			for i, e := range clean[:len(script)] {
				if e.Seat == seat && !bytes.Equal(e.Message, other.Exchanges[i].Message) {
					return fmt.Errorf("seat %d can tell twin games apart:\n%s\n%s", seat, e.Message, other.Exchanges[i].Message)
				}
			}
			twinsDiffered = twinsDiffered || !sameStory(base, other, game.Everyone)
			// With one seat, nothing happens after its crash; and its own moves are no secret.
			ownMoves := reflect.DeepEqual(script, clean[:len(script)])
			if s.setup.Game.Seats == 1 && ownMoves && !sameStory(base, other, seat) {
				return fmt.Errorf("seat %d's replay can tell twin games apart at request %d", seat, n)
			}
		}
	}
	if !twinsDiffered {
		return errors.New("the fixture's twin changes nothing")
	}
	return nil
}

func sameStory(a, b *suite.Game, seat int) bool {
	x, y := a.Outcome.Story, b.Outcome.Story
	return slices.Equal(x.Frames(seat), y.Frames(seat)) && reflect.DeepEqual(x.View(seat), y.View(seat))
}

// quitter is bot, but exits when it has read that many lines.
func quitter(bot *setup.Bot, lines int) *setup.Bot {
	const pass = `n=$1; shift; while [ "$n" -gt 0 ] && IFS= read -r line; do printf '%s\n' "$line"; n=$((n-1)); done | "$@"`
	argv := append([]string{"/bin/sh", "-c", pass, "sh", strconv.Itoa(lines)}, bot.Program.Argv...)
	return &setup.Bot{Name: "quitter", Program: setup.Program{Argv: argv, Dir: "/"}}
}

func TestRealCrashesRankLastAndReplay(t *testing.T) {
	eachGame(t, func(t *testing.T, s *subject) {
		play := s.newEngine()
		ceilings := s.ceilings(s.deal(1))
		for seat, clean := range play(s.seat(1, s.strong)).Record.Seats {
			for _, request := range []int{0, 1, clean.Timing.Requests} {
				g := s.seat(1, s.strong)
				g.Bots[seat] = quitter(g.Bots[seat], request)
				rec := play(g).Record
				got := rec.Seats[seat]
				if got.Fault == nil || got.Fault.Kind != game.Crash || got.Fault.Request != request || got.Rank != len(rec.Seats) || got.Score > ceilings[seat] {
					t.Errorf("seat %d quit at request %d and got %+v, fault %+v", seat, request, got, got.Fault)
				}
				if _, err := games.Replay(s.setup, g.Deal, rec); err != nil {
					t.Errorf("seat %d quit at request %d: %v", seat, request, err)
				}
			}
		}
	})
}
