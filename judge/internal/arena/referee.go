package arena

import (
	"context"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/games/external"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/text/textfile"
)

var refereeKeys = []string{"run", "files"}

// readReferee starts an outside referee, since only it knows its game's seats
// and parameters.
func (l *loader) readReferee(ctx context.Context, node *yaml.Node) {
	const example = "game: {run: [python3, referee.py]}"
	before := len(l.mistakes)
	fields := l.mapping(node, "game", example, refereeKeys)
	declared := sandbox.Program{Argv: l.command(fields["run"], "run"), Dir: l.dir, Files: l.readFiles(fields["files"])}
	if fields["run"] == nil {
		l.wrong(node, "game doesn't say what to run: write it like %s", example)
	}
	if len(l.mistakes) > before {
		return
	}
	found, err := bot.HostFor(l.setup).Referee(ctx, declared)
	if err != nil {
		l.wrong(node, "the referee: %v", err)
		return
	}
	l.setup.Referee, l.setup.Private = found, append(l.setup.Private, found.Program.Files...)
	rules, err := external.Open(ctx, found)
	if err == nil {
		l.use(rules)
		err = rules.Close()
	}
	if err != nil {
		l.mistakes = append(l.mistakes, textfile.Mistake{File: l.name, Line: node.Line, Cause: err})
	}
}
