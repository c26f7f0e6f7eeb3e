package memory

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/text"
)

func cardsOf(deal game.Deal) (string, error) {
	if deal.Data == nil {
		return generate(deal.Seed, deal.Params["pairs"].Int()), nil
	}
	return parseDeal(deal.Data)
}

// generate deals from a seed. Released seeds depend on every draw made here.
func generate(from seed.Seed, pairs int) string {
	pack := []byte(alphabet[:pairs] + alphabet[:pairs])
	return string(seed.Draw(from.Sub("deal").Rand(), pack, len(pack)))
}

// ReadDeal implements game.DealReader.
func (Rules) ReadDeal(line []byte) (game.Params, json.RawMessage, error) {
	cards, err := parseDeal(line)
	if err != nil {
		return nil, nil, err
	}
	return game.Params{"pairs": game.Int(len(cards) / 2)}, fmt.Appendf(nil, `{"cards":"%s"}`, cards), nil
}

func parseDeal(line []byte) (string, error) {
	var fields game.Reply
	if err := json.Unmarshal(line, &fields); err != nil {
		return "", err
	}
	cards, err := fields.Text("cards")
	if err != nil || cards == "" || strings.Trim(cards, alphabet) != "" {
		return "", errors.New(`"cards" must be a string of capital letters, one for each card in order, like "ABCACB"`)
	}
	pairs := len(cards) / 2
	if len(cards)%2 == 1 || pairs > maxPairs {
		return "", fmt.Errorf(`"cards" has %s: write an even number of them, up to %d`, text.Count(len(cards), "letter"), 2*maxPairs)
	}
	for _, letter := range alphabet[:pairs] {
		if count := strings.Count(cards, string(letter)); count != 2 {
			return "", fmt.Errorf(`"cards" has %c %s: in %d cards, write each letter from A to %c twice`, letter, text.Count(count, "time"), len(cards), alphabet[pairs-1])
		}
	}
	if fields["pairs"] != nil {
		stated, err := fields.Int("pairs")
		if err != nil {
			return "", err
		}
		if stated != pairs {
			return "", fmt.Errorf(`"pairs" is %d, but "cards" holds %s: make them agree`, stated, text.Count(pairs, "pair"))
		}
	}
	return cards, nil
}
