package conformance

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"botarena/judge/internal/game"
)

// A mutant is a game with a flaw put in.
type mutant struct {
	game.Rules
	play func(game.Rules, game.Deal, game.Table) (game.Outcome, error)
}

func (m mutant) Play(deal game.Deal, table game.Table) (game.Outcome, error) {
	return m.play(m.Rules, deal, table)
}

// A gossip adds a secret to every request.
type gossip struct {
	game.Table
	secret string
}

func (g gossip) Ask(requests ...game.Request) ([]game.Reply, error) {
	for i, request := range requests {
		requests[i].Message = fmt.Appendf(nil, `%s,"hint":%s}`, bytes.TrimSuffix(request.Message, []byte("}")), string(game.Text(g.secret)))
	}
	return g.Table.Ask(requests...)
}

// A pardoner retires nobody.
type pardoner struct{ game.Table }

func (pardoner) Retire(int, *game.Fault) {}

func TestTheChecksCatchFlawedGames(t *testing.T) {
	played := 0
	for _, flaw := range []struct {
		game, want string
		check      func(*subject) error
		play       func(game.Rules, game.Deal, game.Table) (game.Outcome, error)
	}{
		{"memory", "with the same seed", checkRepeatable, func(g game.Rules, deal game.Deal, table game.Table) (game.Outcome, error) {
			played++
			deal.Seed = deal.Seed.Sub(fmt.Sprint(played))
			return g.Play(deal, table)
		}},
		{"four-cards", "gained by a fault", checkFaults, func(g game.Rules, deal game.Deal, table game.Table) (game.Outcome, error) {
			outcome, err := g.Play(deal, table)
			outcome.Scores[0] = -outcome.Details[0][0].Float()
			return outcome, err
		}},
		{"clock", "were retired", checkFaults, func(g game.Rules, deal game.Deal, table game.Table) (game.Outcome, error) {
			return g.Play(deal, pardoner{table})
		}},
		{"clock", "tell twin games apart", checkSecrecy, func(g game.Rules, deal game.Deal, table game.Table) (game.Outcome, error) {
			return g.Play(deal, gossip{table, string(deal.Data)})
		}},
		{"goofspiel", "tell twin games apart", checkSecrecy, func(g game.Rules, deal game.Deal, table game.Table) (game.Outcome, error) {
			return g.Play(deal, gossip{table, fmt.Sprint(deal.Seed.Int31())})
		}},
	} {
		t.Run(flaw.game+" "+flaw.want, func(t *testing.T) {
			s := newSubject(t, flaw.game)
			s.rules = mutant{s.rules, flaw.play}
			if err := flaw.check(s); err == nil || !strings.Contains(err.Error(), flaw.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
