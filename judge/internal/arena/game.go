package arena

import (
	"context"
	"strings"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/text"
)

func (l *loader) readGame(ctx context.Context, node *yaml.Node) {
	if node.Kind == yaml.MappingNode {
		l.readReferee(ctx, node)
	} else if name, ok := l.scalar(node, "game", "game: clock"); ok {
		rules := games.Lookup(strings.ToLower(strings.TrimSpace(name)))
		if rules == nil {
			fix := "write " + text.Or(games.Names()) + ", or {run: [...]} for a referee of your own"
			// Going on with the likely game finds the mistakes in its grid too.
			if near := text.Nearest(name, games.Names()); near != "" {
				fix, rules = "did you mean "+near+"?", games.Lookup(near)
			}
			l.wrong(node, "there is no game %s: %s", describe(node), fix)
		}
		if rules != nil {
			l.use(rules)
		}
	}
}

func (l *loader) use(rules game.Rules) {
	l.setup.Game, l.known = rules.Spec(), true
	l.dealReader, _ = rules.(game.DealReader)
}

// paramNames lists the parameters of all the judge's own games.
func paramNames() []string {
	var names []string
	for _, rules := range games.All() {
		for _, param := range rules.Spec().Params {
			names = append(names, param.Name)
		}
	}
	return names
}
