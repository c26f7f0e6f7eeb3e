package lineup

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
)

func spread(counts []int) int { return slices.Max(counts) - slices.Min(counts) }

// pairs lists the counts off the diagonal.
func (s *square) pairs() (counts []int) {
	for at := range s.bots * s.bots {
		if a, b := at/s.bots, at%s.bots; a != b {
			counts = append(counts, s.of(a, b))
		}
	}
	return counts
}

func checkDeals(t *testing.T, s shape, deals int) {
	t.Helper()
	total := make([]int, s.bots)
	for deal := 1; deal <= deals; deal++ {
		plays, seen := make([]int, s.bots), map[string]bool{}
		for _, members := range Balanced(s.bots, s.seats, s.count, deal) {
			set := slices.Compact(slices.Sorted(slices.Values(members)))
			if len(set) != s.seats {
				t.Fatalf("%+v, deal %d: lineup %v", s, deal, members)
			}
			seen[fmt.Sprint(set)] = true
			for _, bot := range members {
				plays[bot]++
				total[bot]++
			}
		}
		if len(seen) != s.count || spread(plays) > 1 || spread(total) > 1 {
			t.Fatalf("%+v, deal %d: %d distinct lineups; bots play %v, and %v so far", s, deal, len(seen), plays, total)
		}
	}
}

func TestEverySmallShapeIsDistinctAndEven(t *testing.T) {
	for bots := 2; bots <= 6; bots++ {
		for seats := 1; seats < bots; seats++ {
			for count := 1; count < combin.Binomial(bots, seats); count++ {
				checkDeals(t, shape{bots, seats, count}, 3)
			}
		}
	}
}

func TestBotsStayEvenAcrossRoundsAndCycles(t *testing.T) {
	for _, s := range []shape{{5, 3, 4}, {31, 3, 700}, {23, 3, 1700}, {7, 1, 3}} {
		checkDeals(t, s, 2*newSchedule(s).cycle+3)
	}
}

func TestPerfectDesignsAreFound(t *testing.T) {
	for _, s := range []shape{{6, 3, 10}, {7, 3, 7}, {9, 3, 12}, {9, 3, 72}, {10, 3, 30}, {13, 3, 26}, {15, 3, 35}} {
		met := newSquare(s.bots)
		for _, members := range Balanced(s.bots, s.seats, s.count, 1) {
			met.addPairs(members, 1)
		}
		if spread(met.pairs()) != 0 {
			t.Errorf("%+v: pairs meet from %d to %d times", s, slices.Min(met.pairs()), slices.Max(met.pairs()))
		}
	}
}

func TestPairsAndNeighboursEvenOutOverDeals(t *testing.T) {
	for _, c := range []struct {
		shape
		deals, pairs, follows int
	}{
		{shape{60, 3, 100}, 10, 1, 2},
		{shape{60, 3, 20}, 30, 2, 2},
		{shape{20, 3, 60}, 10, 2, 3},
		{shape{9, 3, 83}, 12, 2, 2},
		{shape{9, 3, 1}, 24, 2, 2},
		{shape{60, 3, 10}, 120, 2, 3},
	} {
		met, follows := newSquare(c.bots), newSquare(c.bots)
		for deal := 1; deal <= c.deals; deal++ {
			once := newSquare(c.bots)
			for _, members := range Balanced(c.bots, c.seats, c.count, deal) {
				once.addPairs(members, 1)
				met.addPairs(members, 1)
				follows.addCircle(members, 1)
			}
			if spread(once.pairs()) > 1 {
				t.Errorf("%+v, deal %d: pairs' meetings differ by %d", c.shape, deal, spread(once.pairs()))
			}
		}
		if spread(met.pairs()) > c.pairs || spread(follows.pairs()) > c.follows {
			t.Errorf("%+v: meetings differ by %d, and followings by %d", c, spread(met.pairs()), spread(follows.pairs()))
		}
	}
}

func TestADealDoesNotDependOnEarlierCalls(t *testing.T) {
	want := Balanced(12, 3, 9, 5)
	Balanced(12, 3, 9, 5)[0][0] = -1
	Balanced(8, 2, 5, 1)
	Balanced(12, 3, 9, 7)
	if got := Balanced(12, 3, 9, 5); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, then %v", want, got)
	}
}

// If this fails, stored runs would lose their games: undo the change.
func TestLineupsNeverChange(t *testing.T) {
	if got, want := fmt.Sprint(Balanced(7, 3, 4, 2)), "[[6 4 1] [2 0 1] [4 5 3] [5 2 6]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	digest := sha256.New()
	for _, s := range []shape{{5, 1, 2}, {9, 2, 30}, {60, 3, 100}, {20, 3, 1100}, {12, 5, 7}, {130, 3, 3000}} {
		for _, deal := range []int{1, 2, 3, 1000} {
			fmt.Fprint(digest, Balanced(s.bots, s.seats, s.count, deal))
		}
	}
	if got, want := fmt.Sprintf("%x", digest.Sum(nil)[:8]), "7056b76636946cab"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	digest.Reset() // for more bots than mostDense
	fmt.Fprint(digest, Balanced(600, 3, 100, 1))
	fmt.Fprint(digest, Balanced(600, 3, 100, 2))
	if got, want := fmt.Sprintf("%x", digest.Sum(nil)[:8]), "6dabc02a9559bede"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
