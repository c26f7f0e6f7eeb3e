package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/testkit"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	testscript.Main(m, map[string]func(){"judge": main})
}

func buildTestbot(t *testing.T) string {
	path, err := testkit.Build(t.TempDir(), testkit.Testbot)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// TestScripts runs testdata/script. There, $REPO is the repository, "testbot"
// copies the bot that misbehaves on request into the working folder, and
// "exits N COMMAND…" is exec for a command that must exit with status N.
func TestScripts(t *testing.T) {
	goEnv, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testbot := buildTestbot(t)
	caches := strings.Split(string(goEnv), "\n")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", testkit.Path())
			env.Setenv("GOCACHE", caches[0])
			env.Setenv("GOMODCACHE", caches[1])
			env.Setenv("GOFLAGS", os.Getenv("GOFLAGS"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"testbot": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(ts.Exec("cp", testbot, ".")) },
		},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND [ARGUMENT…]")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
