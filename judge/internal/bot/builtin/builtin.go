// Package builtin holds the bots that ship inside the judge. Each is a
// generated copy of a Go sample under sample-bots/go, so that a strategy is
// written once, and runs as the subprocess `judge builtin GAME KIND`.
package builtin

//go:generate go run ./generate

// A Bot is one builtin.
type Bot struct {
	// Main plays on stdin and stdout until stdin closes. It may exit the process.
	Main func()
	// Version is a hash of the bot's source.
	Version string
}

type entry struct {
	game, kind string
	bot        Bot
}

// Lookup finds a game's builtin by its kind, such as "greedy".
func Lookup(game, kind string) (Bot, bool) {
	for _, e := range registry {
		if e.game == game && e.kind == kind {
			return e.bot, true
		}
	}
	return Bot{}, false
}

// Kinds lists a game's builtins in alphabetical order.
func Kinds(game string) []string {
	var kinds []string
	for _, e := range registry {
		if e.game == game {
			kinds = append(kinds, e.kind)
		}
	}
	return kinds
}
