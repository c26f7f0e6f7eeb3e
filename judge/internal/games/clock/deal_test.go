package clock

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/testkit"
)

func TestGeneratedDealsSurviveADealsFile(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		cards := rapid.IntRange(0, 30).Draw(t, "cards")
		l := drawLayout(t, cards)
		for i, c := range l.Dealt[2] {
			if c.length() != 2+i%4 {
				t.Fatalf("card %d is %s", i, c)
			}
		}
		line, _ := json.Marshal(l)
		params, data, err := Rules{}.ReadDeal(line)
		var read layout
		if err != nil || json.Unmarshal(data, &read) != nil || !reflect.DeepEqual(read, l) || params["cards"].Int() != cards {
			t.Fatalf("%s was read as %v %s (%v)", line, params, data, err)
		}
	})
}

func TestDealsAreUniform(t *testing.T) {
	const deals = 30_000
	tallies := map[string]map[[2]byte]float64{}
	tally := func(what string, a, b byte) {
		if tallies[what] == nil {
			tallies[what] = map[[2]byte]float64{}
		}
		tallies[what][[2]byte{a, b}]++
	}
	for n := range deals {
		l := generate(seed.Derive(strconv.Itoa(n)), 4)
		holder := func(letter byte) byte { return byte(strings.IndexByte(strings.Join(l.Hands, ""), letter) / handSize) }
		short, long := l.Dealt[0][0], l.Dealt[2][3]
		tally("a letter and its holder", alphabet[n%letters], holder(alphabet[n%letters]))
		tally("a card's letter and its holder", short[0], holder(short[0]))
		tally("a pair", short[0], short[2])
		tally("a chain's ends", long[0], long[8])
		tally("neighbouring cards", short[0], l.Dealt[0][1][0])
	}
	for what, cells := range map[string]int{
		"a letter and its holder": 24 * 3, "a card's letter and its holder": 24 * 3, "a pair": 24 * 23, "a chain's ends": 24 * 23, "neighbouring cards": 24 * 24,
	} {
		expected, chiSquare := float64(deals)/float64(cells), 0.0
		for _, count := range tallies[what] {
			chiSquare += (count - expected) * (count - expected) / expected
		}
		if bound := float64(cells) + 4*math.Sqrt(2*float64(cells)); len(tallies[what]) != cells || chiSquare > bound {
			t.Errorf("%s: %d outcomes of %d, chi-square %.0f against a bound of %.0f", what, len(tallies[what]), cells, chiSquare, bound)
		}
	}
}

func TestABadDealNamesItsMistake(t *testing.T) {
	const good = `{"cards":1,"hands":["ABCDEFGH","IJKLMNOP","QRSTUVWX"],"dealt":[["D<B"],["A<K<C"],["X<W"]]}`
	for _, c := range [][3]string{
		{`"hands"`, `"hand"`, `"hands" must be a list`},
		{`"dealt"`, `"kept"`, `"dealt" must hold`},
		{`,"QRSTUVWX"`, ``, `"hands" has 2 entries`},
		{`IJKLMNOP`, `IJKLMNO`, `seat 1's hand is "IJKLMNO"`},
		{`IJKLMNOP`, `IJKLmNOP`, `seat 1's hand`},
		{`IJKLMNOP`, `IJKLMNOA`, `no hand holds P`},
		{`["X<W"]`, `[]`, `seat 2 is dealt 0 cards and seat 0 1`},
		{`A<K<C`, `A<K<A`, `seat 1's card "A<K<A"`},
		{`A<K<C`, `A>K`, `seat 1's card "A>K"`},
		{`A<K<C`, `A<Z`, `seat 1's card "A<Z"`},
		{`A<K<C`, `A<B<C<D<E<F`, `seat 1's card`},
		{`"cards":1`, `"cards":2`, `"cards" is 2, but each seat is dealt 1 card`},
	} {
		if _, _, err := (Rules{}).ReadDeal([]byte(strings.Replace(good, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}
