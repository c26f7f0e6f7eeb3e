package proc

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/text"
)

// QuoteLength is how much of a bad line a fault shows.
const QuoteLength = 200

func timeout(call *Call, how verdict) *game.Fault {
	stdout := &call.Conn.stdout
	chatter := stdout.chatter.String()
	fault := &game.Fault{Kind: game.Timeout, What: "no reply within " + call.Limit + ": "}
	explain := func(what, fix string) *game.Fault {
		fault.What, fault.Fix = fault.What+what, fix
		return fault
	}
	switch {
	case how == starved:
		return explain("it was starved of CPU", "use fewer --jobs or a quieter machine, and fewer threads in the bot")
	case len(call.Line) > 0:
		return explain("it did not read the request", "read each line of stdin whole before replying")
	case stdout.chatter.total > LogCap && how == computing:
		return explain("it was computing and printing", "do less work and print less, and reply with a line that starts with {")
	case how == computing:
		return explain("it was computing", "do less work for each request, or raise the limit in the arena file")
	case len(trim(stdout.buffer)) > 0:
		fault.Output = text.Clip(string(stdout.buffer), QuoteLength)
		return explain("it sat idle with a line unfinished", "end each reply with a newline, then flush")
	case chatter != "":
		fault.Output = text.Clip(lastLines(chatter, 1), QuoteLength)
		return explain("it sat idle, having printed only lines that are not replies", "put each reply on a line of its own that starts with {, then flush")
	}
	return explain("it sat idle and sent nothing",
		"reply to every request, and flush stdout after each reply (fflush(stdout) in C, System.out.flush() in Java, Flush on a bufio.Writer in Go)")
}

func overlong(conn *Conn) *game.Fault {
	return &game.Fault{
		Kind:   game.Malformed,
		What:   fmt.Sprintf("it sent a line of more than %s", text.Bytes(int64(conn.stdout.longest()))),
		Fix:    "end each reply with a newline, and send bulky output to stderr",
		Output: text.Clip(string(bytes.TrimSpace(conn.stdout.buffer[:2*QuoteLength])), QuoteLength),
	}
}

func closedStdout() *game.Fault {
	return &game.Fault{Kind: game.Crash, What: "it closed its stdout without replying", Fix: "keep stdout open until stdin ends"}
}

// ended is the fault of a program that went before it had replied.
func ended(conn *Conn, exit sandbox.Exit) *game.Fault {
	switch exit.Exceeded {
	case sandbox.Memory:
		return &game.Fault{Kind: game.Memory, What: "it went over the memory limit, counting its children", Fix: "use less, or raise limits.memory in the arena file"}
	case sandbox.Processes:
		return &game.Fault{Kind: game.Crash, What: "it was stopped for having too many processes or threads",
			Fix: fmt.Sprintf("keep to %d processes and %d threads, and wait for those that end", sandbox.MaxProcesses, sandbox.MaxThreads)}
	case sandbox.Scratch:
		return &game.Fault{Kind: game.Crash, What: "it was stopped for overfilling its scratch folder",
			Fix: fmt.Sprintf("keep to %s in %d files", text.Bytes(scratch.MaxBytes), scratch.MaxFiles)}
	}
	const lines, length = 12, 1000
	stderr := strings.ToValidUTF8(last(lastLines(conn.Stderr(), lines), length), "")
	fix := "keep reading and replying until stdin ends"
	if stderr != "" {
		fix = "mend the error at the end of its stderr"
	}
	if conn.confined {
		fix = cmp.Or(uncapitalised(strings.TrimSuffix(sandbox.Explain(stderr+"\n"+exit.Status()), ".")), fix)
	}
	return &game.Fault{
		Kind:   game.Crash,
		What:   fmt.Sprintf("it ended without replying (%s)", exit.Status()),
		Fix:    fix,
		Output: stderr,
	}
}

func uncapitalised(s string) string {
	first := min(len(s), 1)
	return strings.ToLower(s[:first]) + s[first:]
}

func lastLines(s string, n int) string {
	lines := strings.Split(strings.TrimSpace(s), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}
