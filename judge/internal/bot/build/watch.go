package build

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/text"
)

// patience is how long a program that has been sent start may sit idle before its input ends. A helper that waits for
// that then exits, and a bot that quits at the end of its input has had time to answer.
const patience = 500 * time.Millisecond

// Watch collects what a process prints until it ends, or passes the limit that is returned. Its time covers its work and
// its idling, but not its waiting for a core. If there is an enough, that is shown its stdout and may end the watch.
func Watch(ctx context.Context, process *sandbox.Process, limit time.Duration, enough func([]byte) bool) (log []byte, passed string) {
	streams := []unix.PollFd{{Fd: int32(process.Stdout), Events: unix.POLLIN}, {Fd: int32(process.Stderr), Events: unix.POLLIN}}
	buffer, printed := make([]byte, 1<<16), 0
	measured, idle := time.Now(), time.Duration(0)
	for ctx.Err() == nil {
		ended, heard := process.Exited(), false
		unix.Poll(streams, int(buildPoll.Milliseconds()/10))
		for i := range streams {
			n, _ := unix.Read(int(streams[i].Fd), buffer)
			if n > 0 {
				log, printed, heard = append(log, buffer[:min(n, LogKept-len(log))]...), printed+n, true
			} else if n == 0 {
				streams[i].Fd = -1
			}
			if n > 0 && i == 0 && enough != nil && enough(buffer[:n]) {
				return log, ""
			}
		}
		since := time.Since(measured)
		switch {
		case printed > buildPrinted:
			return log, text.Bytes(buildPrinted) + " printed"
		case ended && !heard:
			return log, ""
		case since < buildPoll:
			continue
		}
		usage := process.Usage()
		measured = time.Now()
		if !usage.Runnable {
			idle += min(since, 2*buildPoll) // more is a stall of the machine's
		}
		if idle >= patience {
			process.CloseStdin()
		}
		if usage.CPU+idle > limit {
			return log, fmt.Sprint(limit.Seconds(), " seconds")
		}
	}
	return log, ""
}

var javaNotice = regexp.MustCompile(`(?m)^Picked up JAVA_TOOL_OPTIONS.*\n`)

// TidyLog leaves out what is the judge's, and makes the rest safe to print.
func TidyLog(log []byte, dir string) string {
	tidy := strings.ReplaceAll(javaNotice.ReplaceAllString(string(log), ""), dir+"/", "")
	if len(log) == LogKept {
		tidy += "\n(the rest is left out)"
	}
	return text.Block(strings.TrimSpace(tidy))
}
