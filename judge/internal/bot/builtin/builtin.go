// Package builtin holds the bots that ship inside the judge. Each is a Go
// sample from sample-bots/go, and runs as the subprocess `judge builtin GAME KIND`.
package builtin

// A Bot is one builtin.
type Bot struct {
	// Main plays on stdin and stdout until stdin closes. It may exit the process.
	Main func()
	// Version names the bot's way of playing, and never changes.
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
