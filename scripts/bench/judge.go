package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
)

// A lab is a folder with the judge and the bots that it is measured on.
type lab struct {
	dir    string
	python string
	lines  script
	// peakMemory is that of the last run's largest process.
	peakMemory int64
}

const numpyBot = `import json, sys
import numpy
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{"ready":true}')
    elif message["type"] == "keep":
        print('{"keep":[]}')
    elif message["type"] == "turn":
        print(json.dumps({"letter": message["hand"][0], "hour": int(numpy.min(message["open"]))}))
`

func (l *lab) prepare() error {
	build := exec.Command("go", "build", "-o", l.dir, "botarena/judge", "botarena/judge/internal/testkit/testbot")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	if err := os.WriteFile(l.path("numeric.py"), []byte(numpyBot), 0o666); err != nil {
		return err
	}
	// The bare program sends what the judge sent in a real game.
	if err := l.run(arena{games: 6, cards: 10, sandbox: "off"}); err != nil {
		return err
	}
	journal, err := os.ReadFile(l.path("run", "journal.jsonl"))
	if err != nil {
		return err
	}
	game := string(bytes.Split(journal, []byte(`"`))[3])
	for seat := range l.lines {
		lines, err := exec.Command(l.path("judge"), "replay", l.path("run"), game, "--seat", strconv.Itoa(seat), "--lines").Output()
		if err != nil {
			return fmt.Errorf("judge replay: %w", err)
		}
		l.lines[seat] = slices.Collect(bytes.Lines(lines))
	}
	return nil
}

func (l *lab) path(elements ...string) string {
	return filepath.Join(append([]string{l.dir}, elements...)...)
}

// An arena is three copies of one bot, which make six games a deal.
type arena struct {
	games, cards int
	sandbox      string
	reuse        bool
	numpy, cold  bool
}

// run is a whole "judge run", from reading the arena file to writing the report.
func (l *lab) run(a arena) error {
	bot := "run: [./testbot]"
	if a.numpy {
		bot = "path: numeric.py"
	}
	file := fmt.Sprintf("game: clock\nseed: a phrase that is long enough to be a secret\ndeals: %d\ngrid: {cards: %d}\nsandbox: %s\nreuse: %t\npython: %s\n"+
		"bots: [{name: a, %[6]s}, {name: b, %[6]s}, {name: c, %[6]s}]\n", a.games/6, a.cards, a.sandbox, a.reuse, l.python, bot)
	if err := os.WriteFile(l.path("arena.yaml"), []byte(file), 0o666); err != nil {
		return err
	}
	judge := exec.Command(l.path("judge"), "run", l.path("arena.yaml"), "--out", l.path("run"), "--jobs", strconv.Itoa(workers))
	if a.cold {
		judge.Env = append(os.Environ(), "JUDGE_COLD_PYTHON=1")
	}
	if output, err := judge.CombinedOutput(); err != nil {
		return fmt.Errorf("judge run: %w\n%s", err, output)
	}
	if l.peakMemory = judge.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; runtime.GOOS == "linux" {
		l.peakMemory <<= 10
	}
	// A bot that fails at once would make for a fine time.
	if faults, err := os.ReadFile(l.path("run", "faults.csv")); err != nil || bytes.Count(faults, []byte("\n")) > 1 {
		return fmt.Errorf("the bots did not play their games (%v):\n%.500s", err, faults)
	}
	return nil
}
