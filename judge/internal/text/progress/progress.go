// Package progress tells a waiting user how far a run has got.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"botarena/judge/internal/text"
)

// A Console is stderr with room for a status. On a terminal the status is one
// line that redraws itself below all other output; elsewhere it is a plain
// line now and then. Its methods may be called concurrently.
type Console struct {
	out   io.Writer
	width func() int // 0 where out is not a terminal

	mutex  sync.Mutex
	status string // as drawn
}

// NewConsole returns a console that writes to file.
func NewConsole(file *os.File) *Console {
	return &Console{out: file, width: func() int {
		width, _, err := term.GetSize(int(file.Fd()))
		if err != nil || os.Getenv("TERM") == "dumb" {
			return 0
		}
		return width
	}}
}

const eraseLine = "\r\x1b[K"

// Write puts whole lines above the status.
func (c *Console) Write(lines []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.status == "" {
		return c.out.Write(lines)
	}
	_, err := fmt.Fprintf(c.out, "%s%s%s", eraseLine, lines, c.status)
	return len(lines), err
}

// Say prints a line that may hold other people's words.
func (c *Console) Say(format string, args ...any) {
	fmt.Fprintln(c, text.Block(fmt.Sprintf(format, args...)))
}

// Warn prints a warning, unless it is empty.
func (c *Console) Warn(warning string) {
	if warning != "" {
		c.Say("warning: %s", warning)
	}
}

func (c *Console) draw(status string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if status != c.status {
		fmt.Fprint(c.out, eraseLine, status)
	}
	c.status = status
}

const (
	redrawEvery = 100 * time.Millisecond
	// Plain lines grow further apart, so that a night's log stays short.
	firstLine, furthestLines = 5 * time.Second, 5 * time.Minute
)

// Watch shows status until stop is called. Status is given the terminal's
// width, or 0 for a plain line.
func (c *Console) Watch(status func(width int) string) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for plainWait := firstLine; ; plainWait = min(2*plainWait, furthestLines) {
			wait := redrawEvery
			if c.width() == 0 {
				wait = plainWait
			}
			select {
			case <-stopping:
				c.draw("")
				return
			case <-time.After(wait):
			}
			if width := c.width(); width > 0 {
				line := []rune(text.Line(status(width)))
				c.draw(string(line[:min(len(line), width-1)]))
			} else {
				c.Say("%s", status(0))
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// Games is the status of a run that has played done of total games, new of
// them in the time elapsed.
func Games(done, new, total int, elapsed time.Duration, width int) string {
	status := fmt.Sprintf("%s of %s", text.Number(done), text.Count(total, "game"))
	if new > 0 {
		rate := float64(new) / elapsed.Seconds()
		left := time.Duration(float64(total-done) / rate * float64(time.Second))
		status += fmt.Sprintf(", %s, %s left", Rate(new, elapsed), Duration(left))
	}
	const longestStatus, longestBar = 60, 40
	if bar := min(width-longestStatus, longestBar); bar > 0 {
		filled := bar * done / max(total, 1)
		status = strings.Repeat("█", filled) + strings.Repeat("░", bar-filled) + " " + status
	}
	return status
}

// Rate writes games a second.
func Rate(games int, elapsed time.Duration) string {
	rate := float64(games) / elapsed.Seconds()
	if rate < 10 {
		return fmt.Sprintf("%.2g a second", rate)
	}
	return text.Number(int(rate+0.5)) + " a second"
}

// Duration writes a time as roughly as people want it.
func Duration(d time.Duration) string {
	switch {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}
