package arena

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}

const (
	threeBots = "bots: [{builtin: random}, {builtin: greedy}, {builtin: random, name: r2}]\n"
	clock     = "game: clock\n" + threeBots
	script    = "#!/bin/sh\ncat\n"
	hands     = `"hands":["ABCDEFGH","IJKLMNOP","QRSTUVWX"]`
	oneCard   = hands + `,"dealt":[["D<B"],["A<K"],["X<C"]]`
	noCards   = hands + `,"dealt":[[],[],[]]`
)

type files = map[string]string

// enter makes a folder of files the working folder. A name that ends in * is
// written without it, and executable.
func enter(t *testing.T, contents files) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(dir)
	for name, content := range contents {
		mode := os.FileMode(0o644)
		if plain, ok := strings.CutSuffix(name, "*"); ok {
			name, mode = plain, 0o755
		}
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(content), mode))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// prepared loads and prepares arena.yaml, and returns the warnings too.
func prepared(t *testing.T) (*setup.Setup, string) {
	t.Helper()
	var warnings strings.Builder
	options := Options{Warn: func(line string) { warnings.WriteString(line + "\n") }}
	s, err := Load(t.Context(), "arena.yaml", options)
	must(t, err)
	must(t, Prepare(t.Context(), s, options))
	return s, warnings.String()
}

func names(s *setup.Setup) string {
	var all []string
	for _, b := range s.Bots {
		all = append(all, b.Name)
	}
	return strings.Join(all, ",")
}

func TestEveryKey(t *testing.T) {
	greedy, err := os.ReadFile(testkit.Path("sample-bots", "python", "greedy.py"))
	must(t, err)
	dir := enter(t, files{"my bots/v1 new/main.py": string(greedy), "my bots/sh*": script, "weights/w": "1", "src": script, "arena.yaml": `
game: Clock
seed: a phrase
deals: 4
grid: {cards: [50, 3]}
bots:
  - my bots/
  - builtin: random
  - name: built
    build: [install, -m, "755", src, out]
    run: [./out, --level, 2]
    files: [weights/]
    env: {LEVEL: 2}
seatings: rotate
lineups: 2
limits: {startup: 2s, move: 100ms, bank: 0, memory: 512 MiB}
sandbox: off
reuse: yes
`})
	s, warnings := prepared(t)
	if warnings != "" || names(s) != "built,random,sh,v1 new" {
		t.Fatalf("bots %s, warnings %q", names(s), warnings)
	}
	limits := setup.Limits{Startup: 2 * time.Second, Move: 100 * time.Millisecond, Memory: 512 << 20}
	if s.Seed != "a phrase" || s.Deals != 4 || s.Seatings != setup.Rotate || s.Lineups != 2 || s.Limits != limits || s.Sandbox != sandbox.Off || !s.Reuse {
		t.Errorf("settings: %+v", s)
	}
	if len(s.Cells) != 2 || s.Cells[0]["cards"] != game.Int(3) || s.Cells[1]["cards"] != game.Int(50) {
		t.Errorf("cells: %v", s.Cells)
	}
	if want := []string{dir + "/arena.yaml", dir + "/my bots"}; !slices.Equal(s.Private, want) {
		t.Errorf("private: %q", s.Private)
	}
	built := s.Bot("built").Program
	if !slices.Equal(built.Argv[1:], []string{dir + "/out", "--level", "2"}) || built.Dir != dir ||
		!slices.Equal(built.Files, []string{dir + "/out", dir + "/weights"}) || !slices.Equal(built.Env, []string{"LEVEL=2"}) {
		t.Errorf("built: %+v", built)
	}
	python := s.Bot("v1 new").Program
	if python.Python == nil || python.Argv[python.Python.Script] != dir+"/my bots/v1 new/main.py" || python.Dir != dir+"/my bots/v1 new" {
		t.Errorf("python: %+v", python)
	}
}
