package clock

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/text"
)

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWX"

// A layout is what each seat was dealt.
type layout struct {
	Hands []string `json:"hands"`
	Dealt [][]card `json:"dealt"`
}

func layoutOf(deal game.Deal) (layout, error) {
	if deal.Data == nil {
		return generate(deal.Seed, deal.Params["cards"].Int()), nil
	}
	var l layout
	if err := json.Unmarshal(deal.Data, &l); err != nil {
		return l, err
	}
	return l, l.check()
}

// generate deals from a seed. Released seeds depend on every draw made here.
func generate(from seed.Seed, cards int) layout {
	random := from.Sub("deal").Rand()
	pack := []byte(alphabet)
	seed.Draw(random, pack, letters)

	var l layout
	for hand := range slices.Chunk(pack, handSize) {
		slices.Sort(hand)
		l.Hands = append(l.Hands, string(hand))
	}
	for range seats {
		dealt := make([]card, cards)
		for i := range dealt {
			var chain [2 * longestCard]byte
			length := shortestCard + i%(longestCard-shortestCard+1)
			for j, letter := range seed.Draw(random, pack, length) {
				chain[2*j], chain[2*j+1] = letter, '<'
			}
			dealt[i] = card(chain[:2*length-1])
		}
		l.Dealt = append(l.Dealt, dealt)
	}
	return l
}

// ReadDeal implements game.DealReader.
func (Rules) ReadDeal(line []byte) (game.Params, json.RawMessage, error) {
	var fields game.Reply
	if err := json.Unmarshal(line, &fields); err != nil {
		return nil, nil, err
	}
	var l layout
	if json.Unmarshal(fields["hands"], &l.Hands) != nil {
		return nil, nil, errors.New(`"hands" must be a list of three strings, like ["ABCDEFGH","IJKLMNOP","QRSTUVWX"]`)
	}
	if json.Unmarshal(fields["dealt"], &l.Dealt) != nil {
		return nil, nil, errors.New(`"dealt" must hold a list of cards for each seat, like [["D<B"],["A<K"],["X<C"]]`)
	}
	if err := l.check(); err != nil {
		return nil, nil, err
	}
	cards := len(l.Dealt[0])
	if fields["cards"] != nil {
		stated, err := fields.Int("cards")
		if err != nil {
			return nil, nil, err
		}
		if stated != cards {
			return nil, nil, fmt.Errorf(`"cards" is %d, but each seat is dealt %s: make them agree`, stated, text.Count(cards, "card"))
		}
	}
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(l)
	return game.Params{"cards": game.Int(cards)}, json.RawMessage(strings.TrimSpace(data.String())), err
}

func (l layout) check() error {
	if len(l.Hands) != seats || len(l.Dealt) != seats {
		return fmt.Errorf(`"hands" has %d entries and "dealt" %d: give each one for each of the %d seats`, len(l.Hands), len(l.Dealt), seats)
	}
	for seat, hand := range l.Hands {
		if len(hand) != handSize || strings.TrimLeft(hand, alphabet) != "" {
			return fmt.Errorf("seat %d's hand is %q: write %d capital letters from A to X", seat, text.Clip(hand, 40), handSize)
		}
	}
	all := strings.Join(l.Hands, "")
	for _, letter := range alphabet {
		if !strings.ContainsRune(all, letter) {
			return fmt.Errorf("no hand holds %c: deal each letter from A to X once", letter)
		}
	}
	for seat, dealt := range l.Dealt {
		if len(dealt) > maxCards {
			return fmt.Errorf("seat %d is dealt %s: the limit is %s", seat, text.Count(len(dealt), "card"), text.Number(maxCards))
		}
		if dealt == nil || len(dealt) != len(l.Dealt[0]) {
			return fmt.Errorf("seat %d is dealt %s and seat 0 %d: give each seat a list of the same length", seat, text.Count(len(dealt), "card"), len(l.Dealt[0]))
		}
		for _, c := range dealt {
			if !c.wellFormed() {
				return fmt.Errorf(`seat %d's card %q is not a card: join 2 to 5 different letters from A to X with <, like "A<K<C"`, seat, text.Clip(string(c), 40))
			}
		}
	}
	return nil
}

func (c card) wellFormed() bool {
	if len(c)%2 == 0 || c.length() < shortestCard || c.length() > longestCard {
		return false
	}
	for i := 0; i < len(c); i += 2 {
		if c[i] < 'A' || c[i] > 'X' || strings.IndexByte(string(c), c[i]) != i || i > 0 && c[i-1] != '<' {
			return false
		}
	}
	return true
}
