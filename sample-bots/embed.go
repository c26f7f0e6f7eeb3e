// Package samplebots gives the judge the samples that judge init writes out.
package samplebots

import "embed"

// Starters are Clock's greedy bot in each language. They import only the
// standard library, so that they work anywhere.
//
//go:embed python/greedy.py go/greedy/bot/main.go go/greedy/bot/strategy.go
var Starters embed.FS
