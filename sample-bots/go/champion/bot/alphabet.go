package bot

import "strings"

// An alphabet lists the letters A to X with ours first. It translates between
// the judge's letters and hours and the bot's.
type alphabet string

func newAlphabet(hand []string) alphabet {
	order := strings.Join(hand, "")
	for name := 'A'; name < 'A'+numLetters; name++ {
		if !strings.ContainsRune(order, name) {
			order += string(name)
		}
	}
	return alphabet(order)
}

func (a alphabet) letter(name byte) letter {
	return letter(strings.IndexByte(string(a), name))
}

// cards reads texts such as "A<K<C".
func (a alphabet) cards(texts []string) []card {
	cards := make([]card, len(texts))
	for i, text := range texts {
		c := &cards[i]
		for at := 0; at < len(text); at += len("A<") {
			c.letters[c.length] = a.letter(text[at])
			c.length++
		}
		c.stake = stakeByLength[c.length]
	}
	return cards
}

func (a alphabet) moves(placements []placement) []move {
	moves := make([]move, len(placements))
	for i, p := range placements {
		moves[i] = move{a.letter(p.Letter[0]), p.Hour - 1}
	}
	return moves
}

func (a alphabet) placement(m move) placement {
	return placement{string(a[m.letter]), m.hour + 1}
}
