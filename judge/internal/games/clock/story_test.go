package clock

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/testkit"
)

func TestACardSettlesAtTheMoveThatDecidesIt(t *testing.T) {
	// In order, the nth letter of the alphabet is move n.
	cards := []card{"A<C", "C<A", "A<B<X", "X<A<B", "A<K<U", "W<M<A<B"}
	outcome, _ := playStub(t, layout{orderlyHands, [][]card{cards, cards, cards}}, inOrder)
	want := []viewedCard{
		{"A<C", 3, true, 1}, {"C<A", 3, false, -1}, {"A<B<X", 2, false, -1},
		{"X<A<B", 2, false, -1}, {"A<K<U", 21, true, 3}, {"W<M<A<B", 2, false, -1},
	}
	seat := outcome.Story.View(0).(*view).Seats[0]
	if !slices.Equal(seat.Cards, want) {
		t.Errorf("cards are %v, want %v", seat.Cards, want)
	}
	if got := []int{seat.Points[1], seat.Points[2], seat.Points[3], seat.Points[21]}; !slices.Equal(got, []int{0, -3, -3, 0}) {
		t.Errorf("running points are %v", got)
	}
}

func TestTheStoryEndsOnTheScores(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		outcome, _ := playStub(t, drawLayout(t, rapid.IntRange(0, 2*listedCards).Draw(t, "cards")), inOrder)
		for seat, s := range outcome.Story.View(game.Everyone).(*view).Seats {
			if float64(s.Points[letters]) != outcome.Scores[seat] || s.Met[letters] != outcome.Details[seat][1].Int() || s.Met[letters]+s.Failed[letters] != s.Kept {
				t.Fatalf("seat %d scored %v with %v, but its story is %+v", seat, outcome.Scores[seat], outcome.Details[seat], s)
			}
		}
	})
}

func TestASeatsStoryHoldsNothingOfTheOthers(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		one, other := drawLayout(t, 8), drawLayout(t, 8)
		other.Hands, other.Dealt[1] = one.Hands, one.Dealt[1]
		first, _ := playStub(t, one, inOrder)
		second, _ := playStub(t, other, func(seat int, m heard) string {
			if seat != 1 && m.Type == "keep" {
				return `{"keep":[2]}`
			}
			return inOrder(seat, m)
		})
		if !reflect.DeepEqual(first.Story.View(1), second.Story.View(1)) || !slices.Equal(first.Story.Frames(1), second.Story.Frames(1)) {
			t.Fatal("seat 1's story depends on the other seats' cards")
		}
	})
}

func TestOnlyThoseWhoKnowSeeThatMovesWereRandom(t *testing.T) {
	outcome, _ := playStub(t, layout{orderlyHands, [][]card{{}, {}, {}}}, func(seat int, m heard) string {
		if seat == 2 && m.Type == "turn" && len(m.Hand) == handSize-2 {
			return ""
		}
		return inOrder(seat, m)
	})
	for from, want := range map[int]int{game.Everyone: handSize - 2, 2: handSize - 2, 0: 0} {
		if got := strings.Count(strings.Join(outcome.Story.Frames(from), "\n"), "at random"); got != want {
			t.Errorf("from %d, %d moves are marked random, want %d", from, got, want)
		}
	}
}

func TestACardDealtTwiceAndKeptOnceIsAlsoPassedOver(t *testing.T) {
	if got := passedOver([]card{"A<B", "C<D", "A<B"}, []card{"A<B"}); !slices.Equal(got, []card{"C<D", "A<B"}) {
		t.Errorf("passed over: %v", got)
	}
}

func TestTheLargestGamesStoryIsSmallAndSaysWhatItLeavesOut(t *testing.T) {
	outcome, _ := playStub(t, generate(seed.Derive("story"), maxCards), inOrder)
	data, err := json.Marshal(outcome.Story.View(game.Everyone))
	frames := strings.Join(outcome.Story.Frames(game.Everyone), "\n")
	if err != nil || len(data) > 100<<10 || len(frames) > 200<<10 {
		t.Errorf("the view takes %d bytes (%v), and the frames %d", len(data), err, len(frames))
	}
	if !strings.Contains(frames, "keeps 100,000 of 100,000 cards") || !strings.Contains(frames, "and 99,000 more") {
		t.Errorf("the frames don't count the cards left out:\n%s", frames)
	}
}
