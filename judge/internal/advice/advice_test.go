package advice

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"botarena/judge/internal/engine/proc"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/setup"
)

func TestCrashes(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"ana_smith.py", "Helper.py", "data/book.txt", "lib/util.js", "engine"} {
		os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	bot := &setup.Bot{Path: dir, Program: setup.Program{Dir: dir, Files: []string{dir}}}
	const (
		python = "Traceback (most recent call last):\n"
		noFile = python + "FileNotFoundError: [Errno 2] No such file or directory: "
		popen  = "  File \"subprocess.py\", line 1, in _execute_child\n    raise child_exception_type()\nFileNotFoundError: [Errno 2] No such file or directory: "
	)
	nodeStack := strings.Repeat("    at Module.load (node:internal/modules/cjs/loader:1266:32)\n", 14)
	for stderr, want := range map[string]string{
		"fopen: No such file or directory":            "a file that isn't there",
		"cat: book.txt: No such file or directory":    "its file is data/book.txt",
		"java.lang.RuntimeException: Card not found.": unknownError,
		"java.lang.OutOfMemoryError: Java heap space": "limits.memory",
		"java.io.FileNotFoundException: o/log.txt (No such file or directory)\n\tat java.io.FileOutputStream.open0": "make the folder first",
		"cache.bin: No such file or directory\n" + python + "KeyError: 'a'":                                         unknownError,
		`mode="a"` + "\n" + noFile + "'words.txt'":                                                                  "words.txt is not among its files; from its working folder, it has data/book.txt",
		noFile + "'/home/ana/weights.bin'":                                                                          "weights.bin is not among its files: check",
		noFile + `'C:\\Users\\ana\\book.txt'`:                                                                       "it used a full path",
		noFile + `'data\\book.txt'`:                                                                                 "write paths with /",
		noFile + "'data/book.txt'":                                                                                  unknownError,
		python + "FileNotFoundError: book.txt not found.":                                                           "its file is data/book.txt",
		python + "ModuleNotFoundError: No module named 'helper'":                                                    "capital letters",
		python + "ModuleNotFoundError: No module named 'os.nope'":                                                   "found os, but no module nope",
		popen + "'stockfish'":                                                                                       "the command stockfish was not found",
		popen + "'engine'":                                                                                          "its file is ./engine",
		"/home/ana/run: line 3: jq: command not found":                                                              "the command jq was not found",
		"Error: Cannot find module 'lodash'\nRequire stack:\n" + nodeStack:                                          "lodash is not among its files",
		"Error: Cannot find module '/home/ana/util'\n" + nodeStack:                                                  "its file is lib/util.js",
		"Error: ENOENT: no such file or directory, open 'book.txt'\n" + nodeStack:                                   "its file is data/book.txt",
	} {
		fix := Case{Evidence: proc.Evidence{Exit: sandbox.Exit{Code: 1}, Stderr: stderr}, Bot: bot, Confined: true}.Fault().Fix
		if !strings.Contains(fix, want) || strings.Contains(fix, "ana") || strings.Contains(fix, dir) {
			t.Errorf("after %q\nthe fix is %q\nwant %q, and no full path or author", stderr, fix, want)
		}
	}
}
