package bot

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"botarena/judge/internal/bot/disk"
	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

type files = testkit.Files

const script = "#!/bin/sh\ncat\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, h *Resolver, word string) *setup.Bot {
	t.Helper()
	b, err := h.Open(t.Context(), &setup.Setup{}, word, "")
	must(t, err)
	return b
}

func jar(t *testing.T, manifest string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	file, err := writer.Create("META-INF/MANIFEST.MF")
	must(t, err)
	file.Write([]byte(manifest))
	must(t, writer.Close())
	return archive.String()
}

func TestWhatCannotBeLaunched(t *testing.T) {
	elfHeader := func(kind, machine byte) string {
		header := append([]byte("\x7fELF\x02\x01\x01"), make([]byte, 57)...)
		header[16], header[18], header[20], header[24] = kind, machine, 1, 1
		return string(header)
	}
	cases := []struct{ name, content, want string }{
		{"lost bit", script, "run chmod +x 'lost bit'"},
		{"both", "#!/bin/sh\r\n", "perl -pi -e 's/\\r$//' both; and it is not executable"},
		{"marked*", "\ufeff" + script, "byte order mark"},
		{"bare*", "cat\n", "#!/bin/sh"},
		{"windows.sh", "cat\r\n", "CRLF"},
		{"cut.ipynb", `{"cells": [`, "damaged"},
		{"exotic*", "#!/usr/bin/env no-such-language\n", "no-such-language, which was not found"},
		{"bot.exe*", "MZ\x90", "built for Windows"},
		{"Bot.class", "\xca\xfe\xba\xbe\x00\x00\x00\x3d", "supply a program"},
		{"cut.jar", "PK", "damaged"},
		{"library.jar", jar(t, "Manifest-Version: 1.0\n"), "no Main-Class"},
	}
	if runtime.GOOS == "linux" {
		native := map[string]byte{"amd64": 62, "arm64": 183}[runtime.GOARCH]
		cases = append(cases, []struct{ name, content, want string }{
			{"mac*", "\xcf\xfa\xed\xfe", "built for macOS"},
			{"other*", elfHeader(2, 62+183-native), "built for Linux on"},
			{"object*", elfHeader(1, native), "an object file"},
			{"cut*", "\x7fELF", "cut-off"},
		}...)
	}
	testkit.Enter(t, nil)
	for _, c := range cases {
		files{c.name: c.content}.Write(t)
		if _, err := (&Resolver{}).Open(t.Context(), &setup.Setup{}, strings.TrimSuffix(c.name, "*"), ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestBuiltinsGiveWayToFiles(t *testing.T) {
	testkit.Enter(t, files{"greedy*": script})
	h := &Resolver{Game: "clock"}
	if b := open(t, h, "random"); !slices.Equal(b.Program.Argv[1:], []string{"builtin", "clock", "random"}) || !filepath.IsAbs(b.Program.Argv[0]) {
		t.Errorf("random: %+v", b)
	}
	if open(t, h, "greedy").Builtin != "" || open(t, h, "builtin:greedy").Builtin != "greedy" {
		t.Error("greedy is the file, and builtin:greedy the builtin")
	}
}

func TestHash(t *testing.T) {
	base := files{"b/run*": script, "b/data/w": "1", "b/link@": "data/w"}
	hash := func(changes files, declared setup.Declaration) string {
		dir := testkit.Enter(t, base)
		changes.Write(t)
		must(t, os.Chtimes("b/run", time.Time{}, time.Now().Add(-time.Duration(len(changes))*time.Hour)))
		b := &setup.Bot{Declared: &declared}
		declared.Dir = dir
		if declared.Run == nil {
			b.Path = dir + "/b"
		}
		must(t, (&Resolver{}).Ready(t.Context(), b))
		return b.Hash
	}
	plain := hash(nil, setup.Declaration{})
	// Runs on disk know their bots by this value.
	if want := "1b959dfa26069237e4592b5c64d2d276891ab9f01a1de21d1607f76f148aaa5a"; plain != want {
		t.Errorf("got %s, want %s", plain, want)
	}
	if hash(files{"b/__pycache__/x.pyc": "1", "b/data/.DS_Store": "1", "b/.git/HEAD": "1", "neighbour": "1"}, setup.Declaration{}) != plain {
		t.Error("place, time or clutter changed the hash")
	}
	command := func(words ...string) setup.Declaration { return setup.Declaration{Run: words} }
	if hash(nil, command("sh", "b/run")) != hash(files{"moved": script}, command("sh", "./moved")) {
		t.Error("a script's path changed the hash")
	}
	seen := map[string]string{plain: "nothing"}
	for change, got := range map[string]string{
		"content":    hash(files{"b/data/w": "2"}, setup.Declaration{}),
		"a new file": hash(files{"b/x": ""}, setup.Declaration{}),
		"its name":   hash(files{"b/y": ""}, setup.Declaration{}),
		"a run bit":  hash(files{"b/x*": ""}, setup.Declaration{}),
		"a link":     hash(files{"b/x@": "run"}, setup.Declaration{}),
		"env":        hash(nil, setup.Declaration{Env: []string{"A=1"}}),
		"a command":  hash(nil, command("b/run", "ab", "c")),
		"its words":  hash(nil, command("b/run", "a", "bc")),
		"a file":     hash(nil, command("b/run", "b/data")),
		"that file":  hash(files{"b/data/w": "2"}, command("b/run", "b/data")),
	} {
		if other, twice := seen[got]; twice {
			t.Errorf("changing %s hashes like changing %s", change, other)
		}
		seen[got] = change
	}
}

func TestAHugeBotIsRefusedUnread(t *testing.T) {
	testkit.Enter(t, files{"b/run*": script, "b/sparse": ""})
	must(t, os.Truncate("b/sparse", disk.MaxBytes+1))
	if _, err := (&Resolver{}).Open(t.Context(), &setup.Setup{}, "b", ""); err == nil || !strings.Contains(err.Error(), "more than 4 GiB") {
		t.Errorf("got %v", err)
	}
}

func TestAShimIsAskedOnce(t *testing.T) {
	dir := testkit.Enter(t, files{"shim*": "#!/bin/sh\necho >> asked\nexec python3 \"$@\"\n", "a.py": "pass", "b*": "#!/usr/bin/env -S python3 -u\n", "json.py": "raise SystemExit"})
	h := &Resolver{Python: dir + "/shim", Dir: dir}
	a, b := open(t, h, "a.py").Program, open(t, h, "b").Program
	if start, _ := disk.Head(a.Argv[0], 2); string(start) == "#!" || paths.Real(a.Argv[0]) != a.Argv[0] && !disk.IsFile(filepath.Dir(a.Argv[0])+"/../pyvenv.cfg") {
		t.Errorf("%s is not the real interpreter", a.Argv[0])
	}
	if !slices.Equal(b.Argv, []string{a.Argv[0], "-u", dir + "/b"}) || b.Python.Script != 2 {
		t.Errorf("b: %+v", b)
	}
	if asked, _ := os.ReadFile("asked"); len(asked) != 1 {
		t.Errorf("asked %d times", len(asked))
	}
}

func TestVirtualenvs(t *testing.T) {
	dir := testkit.Enter(t, files{"a.py": "pass"})
	if output, err := exec.Command("python3", "-m", "venv", "--without-pip", "env").CombinedOutput(); err != nil {
		t.Skipf("skipped: no virtualenv can be made here: %s", output)
	}
	program := open(t, &Resolver{Python: dir + "/env/bin/python", Dir: dir}, "a.py").Program
	if program.Argv[0] != dir+"/env/bin/python" || !slices.Contains(program.Runtime, dir+"/env") {
		t.Errorf("beside the arena: %+v", program)
	}
	program = open(t, &Resolver{Python: dir + "/env/bin/python", Dir: dir + "/env"}, "a.py").Program
	if slices.Contains(program.Runtime, dir+"/env") || !slices.Contains(program.Runtime, dir+"/env/lib") {
		t.Errorf("around the arena: %q", program.Runtime)
	}
}

func TestAnInterpreterOpensOnlyItsInstallation(t *testing.T) {
	const node = "#!/bin/sh\necho \"path = $0\"\n"
	for _, c := range []struct{ prefix, command, want string }{
		{"home/.nvm/v20", "node", "home/.nvm/v20"},
		{"home", "node", "home/lib home/bin/node"},
		{"home/.local", "node", "home/.local/lib home/.local/bin/node"},
		{"class", "node", "class/lib class/bin/node"},
		{"tools", "lisp", "tools/lib tools/bin/lisp"},
	} {
		dir := testkit.Enter(t, files{c.prefix + "/bin/" + c.command + "*": node, c.prefix + "/lib/x": "", "class/bots/b*": "#!/usr/bin/env " + c.command})
		t.Setenv("HOME", dir+"/home")
		t.Setenv("PATH", dir+"/"+c.prefix+"/bin:/usr/bin:/bin")
		program := open(t, &Resolver{Dir: dir + "/class", Private: []string{dir + "/class/bots"}}, "class/bots/b").Program
		if got := strings.ReplaceAll(strings.Join(program.Runtime, " "), dir+"/", ""); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestASubmissionsOwnPythonIsNeverAsked(t *testing.T) {
	dir := testkit.Enter(t, files{"b/python3*": "#!/bin/sh\ntouch ran\n"})
	for _, line := range []string{"#!" + dir + "/b/python3", "#!/usr/bin/env b/python3", "#!/usr/bin/../.." + dir + "/b/python3", "#!/Users/al/env/bin/python"} {
		files{"b/run*": line}.Write(t)
		program := open(t, &Resolver{Dir: dir}, "b").Program
		if _, err := os.Stat("ran"); err == nil || paths.Within(program.Argv[0], dir) || program.Python == nil {
			t.Fatalf("%s: %+v", line, program)
		}
	}
}

func TestWhatIsHashedIsTheCopy(t *testing.T) {
	testkit.Enter(t, files{"b/run*": "#!/bin/sh\n", "b/data": "old"})
	t.Setenv("TMPDIR", t.TempDir())
	stale := filepath.Join(os.TempDir(), copiesPrefix+"stale", "0")
	must(t, os.MkdirAll(stale, 0o700))
	copies, err := NewCopies()
	must(t, err)
	defer copies.Close()
	r := &Resolver{Copies: copies}
	first, err := r.Open(t.Context(), &setup.Setup{}, "b", "")
	must(t, err)

	files{"b/data": "new"}.Write(t)
	other, err := NewCopies()
	must(t, err)
	defer other.Close()
	second, err := r.Open(t.Context(), &setup.Setup{}, "b", "")
	must(t, err)
	for want, b := range map[string]*setup.Bot{"old": first, "new": second} {
		played, _ := os.ReadFile(b.Program.Copy + b.Path + "/data")
		if string(played) != want || first.Hash == second.Hash || Edited(t.Context(), b) != (b == first) {
			t.Errorf("the %s bot would play %q as %s", want, played, b.Hash)
		}
	}
	if disk.IsFolder(stale) {
		t.Error("a dead judge's copies are left")
	}
}
