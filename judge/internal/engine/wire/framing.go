// Package wire is how programs' replies are told from their other output, and read.
package wire

import (
	"encoding/json"

	"botarena/judge/internal/engine/proc"
)

// Bot takes each line that starts with { for a reply. Keeping all of 100,000
// cards takes a line of 0.7 MB.
var Bot = &proc.Framing{MaxLine: 4 << 20, IsReply: func(line []byte) bool { return line[0] == '{' }, IsWhole: json.Valid}

// Referee takes every line for a message, so that chatter is caught at once. A
// result holds all of a game's frames.
var Referee = &proc.Framing{MaxLine: 64 << 20, IsReply: func([]byte) bool { return true }, IsWhole: json.Valid}
