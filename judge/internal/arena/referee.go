package arena

import (
	"context"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/setup"
	"botarena/judge/internal/text/textfile"
)

var refereeKeys = []string{"run", "files"}

// readReferee has an outside referee asked about its game, since only it knows its game's seats
// and parameters.
func (l *loader) readReferee(ctx context.Context, node *yaml.Node) {
	const example = "game: {run: [python3, referee.py]}"
	before := len(l.mistakes)
	fields := l.mapping(node, "game", example, refereeKeys)
	declared := setup.Program{Argv: l.command(fields["run"], "run"), Dir: l.dir, Files: l.readFiles(fields["files"])}
	if fields["run"] == nil {
		l.wrong(node, "game doesn't say what to run: write it like %s", example)
	}
	if len(l.mistakes) > before {
		return
	}
	spec, err := l.Referee(ctx, l.setup, declared)
	if err != nil {
		l.mistakes = append(l.mistakes, textfile.Mistake{File: l.name, Line: node.Line, Cause: err})
		return
	}
	l.setup.Game, l.known = spec, true
}
