package bot

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Our letters are A to H in these tests.
var names = newAlphabet([]string{"A", "B", "C", "D", "E", "F", "G", "H"})

func holds(x, y int8) bool {
	gap := (y - x + 12) % 12
	return 1 <= gap && gap <= 5
}

func cardHolds(c card, hour [numLetters]int8) bool {
	for i := 1; i < int(c.length); i++ {
		if !holds(hour[c.letters[i-1]], hour[c.letters[i]]) {
			return false
		}
	}
	return true
}

func deal(n int, rng *rand.Rand) []card {
	cards := make([]card, n)
	for i := range cards {
		length := 2 + i%4
		cards[i] = card{length: uint8(length), stake: stakeByLength[length]}
		for j, l := range rng.Perm(numLetters)[:length] {
			cards[i].letters[j] = letter(l)
		}
	}
	return cards
}

func randomPosition(placed int, rng *rand.Rand) position {
	p := emptyPosition()
	slots := rng.Perm(numLetters)
	for i, l := range rng.Perm(numLetters)[:placed] {
		p.play(move{letter(l), int8(slots[i] / 2)})
	}
	return p
}

func near(a, b, within float32) bool { return math.Abs(float64(a-b)) <= float64(within) }

func TestAlphabetPutsOurLettersFirst(t *testing.T) {
	a := newAlphabet([]string{"X", "C", "Q", "A", "M", "N", "O", "P"})
	c := a.cards([]string{"Q<B<X"})[0]
	if want := []letter{2, 8, 0}; !slices.Equal(c.chain(), want) || c.stake != 4 {
		t.Errorf("Q<B<X is %+v, want letters %v and a stake of 4", c, want)
	}
	sent := placement{"W", 12}
	if back := a.placement(a.moves([]placement{sent})[0]); back != sent {
		t.Errorf("%v came back as %v", sent, back)
	}
}

func TestLinksFollowTheRules(t *testing.T) {
	for x := range int8(numHours) {
		var at, next, prev, nextArc, prevArc dial
		at[x] = 1
		next.setSpread(&at, &anyHour, forward)
		prev.setSpread(&at, &anyHour, backward)
		nextArc.setArc(x, forward)
		prevArc.setArc(x, backward)
		if next != nextArc || prev != prevArc {
			t.Errorf("hour %d: arcs and spreads differ", x)
		}
		for y := range int8(numHours) {
			if (linkBit(x, y) == 1) != holds(x, y) || (next[y] == 1) != holds(x, y) || (prev[y] == 1) != holds(y, x) {
				t.Errorf("the link between hours %d and %d is wrong", x, y)
			}
		}
	}
}

// chanceByEnumeration tries every hour for every unplaced letter of c.
func chanceByEnumeration(b *belief, c card, hour [numLetters]int8) (chance float32) {
	for _, l := range c.chain() {
		if hour[l] == unplaced {
			for h := range int8(numHours) {
				hour[l] = h
				chance += b.where[l][h] * chanceByEnumeration(b, c, hour)
			}
			return chance
		}
	}
	if cardHolds(c, hour) {
		return 1
	}
	return 0
}

func TestAssessMatchesEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	unsteered := planned
	unsteered.freedom = curve{}
	for placed := 6; placed < 22; placed += 3 {
		p := randomPosition(placed, rng)
		for l := range p.lean {
			p.lean[l][rng.IntN(numHours)] = 9
		}
		cards, _ := p.undecided(deal(16, rng))
		b := belief{style: &unsteered}
		b.expect(&p, cards)
		for _, c := range cards {
			var a assessment
			b.assess(&c, &a)
			if want := c.stake * chanceByEnumeration(&b, c, p.hour); !near(a.worth, want, 1e-4) {
				t.Fatalf("%v on %v is worth %v, want %v", c, p.hour, a.worth, want)
			}
			for i, l := range c.chain() {
				if a.worth == 0 || p.hour[l] != unplaced {
					continue
				}
				h, fixed := rng.IntN(numHours), p.hour
				fixed[l] = int8(h)
				got, want := a.worth*a.scale[i]*a.fit[i][h], c.stake*chanceByEnumeration(&b, c, fixed)
				if !near(got, want, 1e-4) {
					t.Fatalf("%v on %v is worth %v, want %v", c, fixed, got, want)
				}
			}
		}
	}
}

func TestTallyMatchesCounting(t *testing.T) {
	const boards = 2*boardsPerBatch + 7
	rng := rand.New(rand.NewPCG(2, 0))
	cards := deal(40, rng)
	tally, counts := tally{cards: cards, holds: make([]int, len(cards))}, make([]float32, len(cards))
	for range boards {
		end := randomPosition(numLetters, rng)
		tally.add(&end)
		for i, c := range cards {
			if cardHolds(c, end.hour) {
				counts[i]++
			}
		}
	}
	for i, chance := range tally.chances() {
		if chance != counts[i]/boards {
			t.Errorf("%v: chance %v, want %v of %d", cards[i], chance, counts[i], boards)
		}
	}
}

func TestTakingOffLuckKeepsTheMeanAndCutsTheNoise(t *testing.T) {
	const games = 3000
	cards := deal(12, rand.New(rand.NewPCG(3, 0)))
	s := simulator{}
	s.style = &watchful
	var sums, squares [2]float32
	for seed := range uint64(games) {
		end := emptyPosition()
		adjusted := s.playOut(&end, cards, seed)
		_, won := end.undecided(slices.Clone(cards))
		for i, x := range []float32{adjusted, won} {
			sums[i] += x / games
			squares[i] += x * x / games
		}
	}
	if !near(sums[0], sums[1], 0.3) {
		t.Errorf("the mean is %v, but %v was won", sums[0], sums[1])
	}
	if with, without := squares[0]-sums[0]*sums[0], squares[1]-sums[1]*sums[1]; with > 0.8*without {
		t.Errorf("the variance is %v, and %v with the luck left in", with, without)
	}
}

func TestKeepsWhatItCanWin(t *testing.T) {
	dealt := names.cards([]string{"A<B", "P<Q<R<S<T", "C<D<E<F<G", "C<D<E<F<G", "D<C"})
	if got, want := newBot(0, 1).keep(dealt), []int{0, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("kept %v, want %v", got, want)
	}
}

func TestBlocksTheSlotThatWouldSpoilItsCard(t *testing.T) {
	// Only H, W and X are left, for hours 1, 2 and 8. With V at 0, V<W<X needs H at 8.
	p := emptyPosition()
	slots := []int8{0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 9, 9, 10, 10, 11, 11, 0}
	for i, name := range []byte("ABCDEFGIJKLMNOPQRSTUV") {
		p.play(move{names.letter(name), slots[i]})
	}
	s := simulator{}
	s.style = &watchful
	got := s.search(&p, names.cards([]string{"V<W<X"}), rand.New(rand.NewPCG(4, 0)), 10_000)
	if want := (move{names.letter('H'), 8}); got != want {
		t.Errorf("played %v, want %v", got, want)
	}
}

// The opponents here fill the clock in order, which is far from what the bot imagines.
func TestScoresLegallyWithinItsWorkAgainstOrderlyOpponents(t *testing.T) {
	for seat, n := range []int{0, 20, manyCards} {
		dealt := deal(n, rand.New(rand.NewPCG(5, 0)))
		b := newBot(seat, 6)
		keep := b.keep(dealt)
		p, theirs := emptyPosition(), letter(handSize)
		var moves []move
		for p.placed < numLetters {
			m := move{theirs, int8(slices.IndexFunc(p.free[:], func(n int8) bool { return n > 0 }))}
			if p.placed%numSeats != seat {
				theirs++
			} else if m = b.turn(moves); !m.letter.ours() || p.hour[m.letter] != unplaced || p.free[m.hour] == 0 {
				t.Fatalf("%d cards: %v is illegal after %v", n, m, moves)
			}
			p.play(m)
			moves = append(moves, m)
		}
		score := float32(-len(keep))
		for _, i := range keep {
			if cardHolds(dealt[i], p.hour) {
				score += dealt[i].stake
			}
		}
		if n > 0 && (score <= 0 || b.spent > b.work*11/10) {
			t.Errorf("%d cards: scored %v, with %d of %d work", n, score, b.spent, b.work)
		}
	}
}
