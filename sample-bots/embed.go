// Package samplebots gives the judge the samples that judge init writes out.
package samplebots

import "embed"

// Starters are the bots to start from. They import only the
// standard library, so that they work anywhere.
//
//go:embed starters python/memory/two_rounds.py python/four-cards/random_bot.py
//go:embed python/greedy.py go/greedy/bot/main.go go/greedy/bot/strategy.go
var Starters embed.FS

// PythonStarters names, for each game, the sample that also serves as a starter.
var PythonStarters = map[string]string{"clock": "python/greedy.py", "memory": "python/memory/two_rounds.py", "four-cards": "python/four-cards/random_bot.py"}
