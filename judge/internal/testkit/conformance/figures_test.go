package conformance

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"botarena/judge/internal/engine"
	"botarena/judge/internal/game"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
)

// These tests play real games for the figures that the rules pages give.

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXY"

func (s *subject) memoryGame(bot, cards string) schedule.Game {
	g := s.seat(1, bot)
	g.Deal.Data = fmt.Appendf(nil, `{"cards":"%s"}`, cards)
	return g
}

func TestMemoryWorstCases(t *testing.T) {
	s := newSubject(t, "memory")
	s.setCell(nil)
	play := s.newEngine()
	// The champion never has luck: each turn shows a new letter, then an old one.
	luckless := "AB"
	for i := 2; i < len(alphabet); i++ {
		luckless += alphabet[i:i+1] + alphabet[i-2:i-1]
	}
	for _, c := range []struct{ bot, cards, want string }{
		{"all-pairs", alphabet[:24] + alphabet[:24] + "YY", "-2450 [2450 25 50]"},
		{"two-rounds", alphabet + alphabet, "-100 [100 25 100]"},
		{"champion", luckless + "XY", "-98 [98 25 100]"},
	} {
		for _, bot := range []string{c.bot, strings.ReplaceAll(c.bot, "-", "_") + ".py"} {
			seat := play(s.memoryGame(bot, c.cards)).Record.Seats[0]
			if got := fmt.Sprint(seat.Score, " ", seat.Details); got != c.want {
				t.Errorf("%s got %s, want %s", bot, got, c.want)
			}
		}
	}
}

func TestMemorySamplesAgreeAndKeepTheirBounds(t *testing.T) {
	s := newSubject(t, "memory")
	s.setCell(nil)
	for _, c := range []struct {
		bot          string
		deals, worst int
	}{{"all-pairs", 2, 2450}, {"two-rounds", 20, 100}, {"champion", 20, 98}} {
		inGo, inPython := s.newEngine(), s.newEngine()
		for number := 1; number <= c.deals; number++ {
			a, b := inGo(s.seat(number, c.bot)).Record, inPython(s.seat(number, strings.ReplaceAll(c.bot, "-", "_")+".py")).Record
			if !reflect.DeepEqual(a.Play.Replies, b.Play.Replies) || -a.Seats[0].Score > float64(c.worst) {
				t.Errorf("%s, deal %d: Go scored %v and Python %v", c.bot, number, a.Seats[0].Score, b.Seats[0].Score)
			}
		}
	}
}

// exactFlips is the champion's mean, by recursion over the pairs of which it
// has seen neither card, and those of which it has seen one.
func exactFlips(pairs int) float64 {
	mean := map[[2]int]float64{}
	for unseen := 0; unseen <= pairs; unseen++ {
		for half := 0; unseen+half <= pairs; half++ {
			u, h := float64(unseen), float64(half)
			cards, flips := 2*u+h, 0.0
			if half > 0 {
				flips += h / cards * (2 + mean[[2]int{unseen, half - 1}])
			}
			if unseen > 0 {
				same := mean[[2]int{unseen - 1, half}]
				flips += 2 * u / cards * ((2 + same) + h*(4+same) + (2*u-2)*(2+mean[[2]int{unseen - 2, half + 2}])) / (cards - 1)
			}
			mean[[2]int{unseen, half}] = flips
		}
	}
	return mean[[2]int{pairs, 0}]
}

// pairings lists the packs that differ by more than the names of their letters.
func pairings(pack string, letter byte) []string {
	if !strings.Contains(pack, ".") {
		return []string{pack}
	}
	var packs []string
	pack = strings.Replace(pack, ".", string(letter), 1)
	for i := range pack {
		if pack[i] == '.' {
			packs = append(packs, pairings(pack[:i]+string(letter)+pack[i+1:], letter+1)...)
		}
	}
	return packs
}

func TestMemoryChampionsMean(t *testing.T) {
	if got := fmt.Sprintf("%.2f", exactFlips(25)); got != "79.66" {
		t.Errorf("the exact mean is %s", got)
	}
	s := newSubject(t, "memory")
	play := s.newEngine()

	s.setCell(game.Params{"pairs": "4"})
	packs, total := pairings("........", 'A'), 0.0
	for _, cards := range packs {
		total -= play(s.memoryGame("champion", cards)).Record.Seats[0].Score
	}
	if got := total / float64(len(packs)); math.Abs(got-exactFlips(4)) > 1e-9 {
		t.Errorf("over all %d packs of four pairs the mean is %v, want %v", len(packs), got, exactFlips(4))
	}

	s.setCell(nil)
	const deals, deviation = 500, 1.8
	total = 0
	for number := 1; number <= deals; number++ {
		total -= play(s.seat(number, "champion")).Record.Seats[0].Score
	}
	t.Logf("mean of %d deals: %.3f flips", deals, total/deals)
	if math.Abs(total/deals-79.66) > 3*deviation/math.Sqrt(deals) {
		t.Error("that is too far from 79.66")
	}
}

func TestFourCardsChampion(t *testing.T) {
	s := newSubject(t, "four-cards")
	s.setup.Reuse = setup.NoReuse // so that each log is whole
	const lost = 301
	moves := map[string][]float64{"up": {3, lost, 15, lost, lost, lost, 255}, "same": {1, lost, 7, lost, lost, lost, 127}}
	for _, bot := range []string{"champion", "champion.py"} {
		play := s.newEngine()
		result := func(cell game.Params) (*engine.Result, string) {
			s.setCell(cell)
			r := play(s.seat(1, bot))
			return r, string(r.Logs[0])
		}
		for goal, byCards := range moves {
			for i, want := range byCards {
				r, log := result(game.Params{"cards": game.Int(i + 2), "goal": game.Text(goal), "max_moves": "300"})
				seat := r.Record.Seats[0]
				if -seat.Score != want || seat.Fault != nil || strings.Contains(log, "can't be won") != (want == lost) || (r.Record.Play.Note != nil) != (want == lost) {
					t.Errorf("%s, %d cards %s: got %+v, note %s and log %q; want %v moves", bot, i+2, goal, seat, r.Record.Play.Note, log, want)
				}
			}
		}
		if r, log := result(game.Params{"cards": "8"}); r.Record.Seats[0].Score != -201 || !strings.Contains(log, "takes 255 moves: raise max_moves from 200") {
			t.Errorf("%s, with too few moves: got %v and log %q", bot, r.Record.Seats[0].Score, log)
		}
	}
}

func TestCluedoWorstCases(t *testing.T) {
	s := newSubject(t, "cluedo")
	s.setCell(nil)
	play := s.newEngine()
	for number := 1; number <= 5000; number++ {
		rec := play(s.seat(number, "eliminate")).Record
		var murderer, place, weapon int
		must(fmt.Sscanf(rec.Play.Frames[0].Text, "The truth is murderer %d, place %d, weapon %d.", &murderer, &place, &weapon))
		if got, want := -rec.Seats[0].Score, murderer+place+weapon-2; got != float64(want) {
			t.Fatalf("deal %d took %v theories, want %d", number, got, want)
		}
		if rec.Seats[0].Score == -20 {
			if got := s.newEngine()(s.seat(number, "exhaustive")).Record.Seats[0]; got.Score != -360 {
				t.Errorf("the last theory of all got %+v", got)
			}
			return
		}
	}
	t.Error("no deal took 20 theories")
}
