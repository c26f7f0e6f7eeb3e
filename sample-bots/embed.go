// Package samplebots gives the judge the samples that judge init writes out.
package samplebots

import "embed"

// Starters are Clock's greedy bot in each language.
//
//go:embed python/greedy.py go/greedy/main.go go/greedy/strategy.go
var Starters embed.FS
