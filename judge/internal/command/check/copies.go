package check

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/games"
	"botarena/judge/internal/record"
	"botarena/judge/internal/text"
)

// A fingerprint is what two copies of a bot have in common. A hash is empty if it is not known.
type fingerprint struct {
	name           string
	files, replies string
	games, asked   int
}

// A likeness is a group of bots that are the same in one way.
type likeness struct {
	Same     string   `json:"same"` // "files" or "replies"
	Bots     []string `json:"bots"`
	Starters []string `json:"starters,omitempty"`
	Games    int      `json:"games,omitempty"`
	Replies  int      `json:"replies,omitempty"`
}

// fingerprint covers the games that the bot finished. Every bot is given the
// same deals, seats and seeds, so the same play gives the same replies.
func (c *checker) fingerprint() (fingerprint, error) {
	f, sum := fingerprint{name: c.bot.Name, files: bot.Fingerprint(c.bot.Path), games: len(c.trials)}, sha256.New()
	for _, t := range c.trials {
		transcript, err := games.Replay(c.setup, t.game.Deal, t.Record)
		if err != nil {
			return f, err
		}
		for _, exchange := range transcript.Exchanges {
			var reply any // decoded, so that spacing and the order of keys don't count
			if exchange.Kind == record.Request && t.game.Bots[exchange.Seat] == c.bot && json.Unmarshal(exchange.Reply, &reply) == nil {
				json.NewEncoder(sum).Encode(reply)
				f.asked++
			}
		}
	}
	if f.asked > 0 {
		f.replies = string(sum.Sum(nil))
	}
	return f, nil
}

// alike groups the bots that have the same files, and then those that have the
// same replies though their files differ.
func alike(bots, starters []fingerprint) []likeness {
	found := []likeness{}
	for _, same := range []string{"files", "replies"} {
		key := func(f fingerprint) string { return map[string]string{"files": f.files, "replies": f.replies}[same] }
		seen := map[string]bool{"": true}
		for _, first := range bots {
			if seen[key(first)] {
				continue
			}
			seen[key(first)] = true
			group, texts := likeness{Same: same}, map[string]bool{}
			for _, f := range bots {
				if key(f) == key(first) {
					group.Bots, texts[cmp.Or(f.files, f.name)] = append(group.Bots, f.name), true
				}
			}
			untouched := slices.ContainsFunc(starters, func(f fingerprint) bool { return texts[f.files] })
			for _, f := range starters {
				if key(f) == key(first) && !slices.Contains(group.Starters, f.name) {
					group.Starters = append(group.Starters, f.name)
				}
			}
			if same == "replies" {
				group.Games, group.Replies = first.games, first.asked
				if len(texts) == 1 && (untouched || group.Starters == nil) {
					continue // their files have said it all
				}
			}
			if len(group.Bots)+len(group.Starters) > 1 {
				found = append(found, group)
			}
		}
	}
	return found
}

func (b *bench) showCopies(copies []likeness) {
	if len(copies) == 0 {
		b.printf("No two are alike, and none is like a starter.\n")
		return
	}
	b.printf("\n")
	for _, group := range copies {
		what := "The same files"
		if group.Same == "replies" {
			what = fmt.Sprintf("The same replies, %s in %s", text.Number(group.Replies), text.Count(group.Games, "game"))
		}
		b.printf("%s: %s\n", what, text.Line(text.And(slices.Concat(group.Bots, group.Starters))))
	}
	b.printf("\nThis shows what is alike, not why: teams can reach one simple strategy on their own.\n")
}
