package adapter

import (
	"os"
	"path/filepath"
	"testing"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

func installAdapter() (string, error) {
	program := &setup.Program{Argv: []string{"python3", "player.py"}}
	err := Insert(Course, program)
	return program.Argv[1], err
}

func TestTheAdapterIsRepairedAndNeedsNoHome(t *testing.T) {
	dir := testkit.Enter(t, testkit.Files{"home": "not a folder"})
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", dir+"/home")
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("TMPDIR", dir)
	path, err := installAdapter()
	must(err)
	must(os.Remove(path))
	testkit.Files{path: "tampered"}.Write(t)
	_, err = installAdapter()
	must(err)
	if content, _ := os.ReadFile(path); string(content) != courseAdapter || !paths.Within(path, dir) {
		t.Errorf("%s holds %.20q", path, content)
	}
	must(os.Chmod(filepath.Dir(path), 0o777))
	if _, err := installAdapter(); err == nil {
		t.Error("it used a folder that anyone can write to")
	}
}
