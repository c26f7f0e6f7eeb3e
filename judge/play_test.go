package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A pane is a terminal in a tmux server of the test's own.
type pane struct {
	*testing.T
	socket string
}

// openPane runs a shell command in dir, and then shows its exit status.
func openPane(t *testing.T, dir, command string) pane {
	if _, err := exec.LookPath("tmux"); err != nil && os.Getenv("CI") == "" {
		t.Skip("skipped: tmux is not installed")
	}
	t.Parallel()
	short, err := os.MkdirTemp("/tmp", "tmux") // a socket's path has little room
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(short) })
	p := pane{t, filepath.Join(short, "socket")}
	p.tmux("-f", os.DevNull, "new-session", "-d", "-x", "80", "-y", "24", "-c", dir,
		"sh", "-c", "trap : INT; "+command+"; echo status $?; read line")
	t.Cleanup(func() { p.tmux("kill-server") })
	return p
}

func (p pane) tmux(args ...string) string {
	p.Helper()
	out, err := exec.Command("tmux", append([]string{"-S", p.socket}, args...)...).CombinedOutput()
	if err != nil {
		p.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

// await waits until all that was shown ends with pattern, and returns the match.
func (p pane) await(pattern string) []string {
	p.Helper()
	wanted := regexp.MustCompile(pattern + `\s*$`)
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		shown := p.tmux("capture-pane", "-p", "-J", "-S", "-")
		if match := wanted.FindStringSubmatch(shown); match != nil {
			return match
		}
		if time.Now().After(deadline) {
			p.Fatalf("the terminal doesn't end with %s:\n%s", pattern, shown)
		}
	}
}

func (p pane) enter(line string) { p.tmux("send-keys", line, "Enter") }

func TestPlayingClockInATerminal(t *testing.T) {
	dir := t.TempDir()
	p := openPane(t, dir, "judge play greedy me --json >game.json")
	p.await(`Cards to keep .*>`)
	p.enter("0 1")
	var replies []string
	for held := 8; held > 0; held-- {
		prompt := fmt.Sprintf(`Your letters:(?: [A-X]){%d} *\nLetter and hour \(like (.) (\d+)\)>`, held)
		move := p.await(prompt)
		if held == 5 {
			p.enter("Z 1")
			p.await(`Try again: you don't hold Z.*\nLetter and hour .*>`)
		}
		p.enter(move[1] + " " + move[2])
		replies = append(replies, fmt.Sprintf(`"reply":{"hour":%s,"letter":"%s"}`, move[2], move[1]))
	}
	p.await(`Seat 1 met \d of 2 kept cards(?s:.*)status 0`)
	played, err := os.ReadFile(filepath.Join(dir, "game.json"))
	if err != nil || strings.Contains(string(played), `"fault"`) {
		t.Fatalf("%v: %s", err, played)
	}
	for _, reply := range replies {
		if !strings.Contains(string(played), reply) {
			t.Errorf("the game lacks %s", reply)
		}
	}
}

func TestLeavingAGameInATerminal(t *testing.T) {
	for key, ending := range map[string]string{"C-c": `> \^C *\nstatus 130`, "C-d": `> *\nYou left before the game ended. *\nstatus 1`} {
		t.Run(key, func(t *testing.T) {
			dir := t.TempDir()
			p := openPane(t, dir, `TMPDIR="$PWD" judge play me`)
			p.await(`Cards to keep .*>`)
			p.tmux("send-keys", key)
			p.await(ending)
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("the judge left %v behind", left)
			}
		})
	}
}
