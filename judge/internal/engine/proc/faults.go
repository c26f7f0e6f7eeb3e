package proc

import (
	"bytes"
	"fmt"

	"botarena/judge/internal/advice"
	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// timedOut notes what was seen of a program whose time is up.
func timedOut(call *Call, how verdict) *game.Fault {
	stdout := &call.Conn.stdout
	call.Evidence = &advice.Evidence{
		Wait: map[verdict]advice.Wait{computing: advice.Computing, idle: advice.Idle, starved: advice.Starved}[how], Limit: call.Limit,
		Chatter: stdout.chatter.String(), Unfinished: string(trim(stdout.buffer)), Flooded: stdout.chatter.total > LogCap,
	}
	if len(call.Line) > 0 && how != starved {
		call.Evidence.Wait = advice.NotReading
	}
	return &game.Fault{Kind: game.Timeout, What: "no reply within " + call.Limit, Output: text.Clip(call.Evidence.Unfinished, advice.QuoteLength)}
}

func overlong(conn *Conn) *game.Fault {
	return &game.Fault{
		Kind:   game.Malformed,
		What:   fmt.Sprintf("it sent a line of more than %s", text.Bytes(int64(conn.stdout.longest()))),
		Fix:    "end each reply with a newline, and send bulky output to stderr",
		Output: text.Clip(string(bytes.TrimSpace(conn.stdout.buffer[:2*advice.QuoteLength])), advice.QuoteLength),
	}
}

func closedStdout() *game.Fault {
	return &game.Fault{Kind: game.Crash, What: "it closed its stdout without replying", Fix: "keep stdout open until stdin ends"}
}
