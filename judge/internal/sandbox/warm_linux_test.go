package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"botarena/judge/internal/setup"
)

// A warm start leaves the parent's modules behind; these bots do not import ctypes.
const sayWarm = "import sys\nprint('ctypes' in sys.modules)\n"

// runWarm runs a program that begins with sayWarm until its parent is ready,
// which on a busy machine can be later than its first start.
func runWarm(t *testing.T, box testBox, p *setup.Program) (r result) {
	t.Helper()
	eventually(t, "it starts warm", func() bool {
		r = run(t, box, p)
		return !strings.HasPrefix(r.stdout, "False")
	})
	r.stdout = strings.TrimSpace(strings.TrimPrefix(r.stdout, "True"))
	return r
}

func TestWarmActsLikeCold(t *testing.T) {
	sources := map[string]string{
		"main module": `import os, pickle
class Move: pass
print(__name__, __file__, __spec__, sys.argv, sys.path, os.getcwd(), hash("a"), sys.flags, pickle.loads(pickle.dumps(Move())).__class__)
print([(f.encoding, f.errors, f.line_buffering, f.seekable()) for f in (sys.stdin, sys.stdout, sys.stderr)])`,
		"traceback":    "def f():\n    raise ValueError('no')\nf()",
		"exit code":    "sys.exit(259)",
		"exit message": "sys.exit('why')",
		"at exit":      "import atexit, threading, time\natexit.register(print, 'last')\nthreading.Thread(target=lambda: [time.sleep(.02), print('thread')]).start()",
		"idle pool":    "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor()\nprint(pool.submit(abs, -1).result())",
		"C's buffers":  "__import__('ctyp' + 'es').CDLL(None).printf(b'unflushed')",
		"warning":      "x = 1\nprint(x is 1)",
		"missing":      "try:\n    import not_installed\nexcept ImportError as e:\n    print(e)",
		"encoding":     "print('é', input.__name__)",
		"subprocess":   "import os, subprocess\nprint(subprocess.getoutput('echo $HOME') == os.environ['HOME'])",
	}
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		for name, source := range sources {
			p := python(t, sayWarm+source, "an argument", "")
			want := run(t, box, cold(p))
			want.stdout = strings.TrimSpace(strings.TrimPrefix(want.stdout, "False"))
			for range 2 { // the second time, from compiled code
				if got := runWarm(t, box, p); got.stdout != want.stdout || got.stderr != want.stderr || got.Status() != want.Status() {
					t.Errorf("%s: warm gives\n%+v\nand cold\n%+v", name, got, want)
				}
			}
		}
	})
}

func TestWarmStartsWithAnyAllocator(t *testing.T) {
	box := off.open(t, testConfig{})
	for _, allocator := range []string{"malloc", "debug"} {
		p := python(t, sayWarm)
		p.Env = []string{"PYTHONMALLOC=" + allocator}
		runWarm(t, box, p).want(t, "")
	}
}

func TestEveryStartHasEveryCore(t *testing.T) {
	p := python(t, sayWarm+"import os\nprint(len(os.sched_getaffinity(0)))")
	all := fmt.Sprint(runtime.NumCPU())
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		for range 3 {
			runWarm(t, box, p).want(t, all)
			run(t, box, cold(p)).want(t, "False\n"+all)
		}
	})
}

func TestWarmGamesShareNothing(t *testing.T) {
	needNumpy(t)
	p := python(t, sayWarm+`import json, random
import numpy as np
print(hasattr(json, "note"), random.random(), np.random.random())
json.note = 1`)
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		a, b := strings.Fields(runWarm(t, box, p).stdout), strings.Fields(runWarm(t, box, p).stdout)
		if len(a) != 3 || len(b) != 3 || a[0] != "False" || b[0] != "False" || a[1] == b[1] || a[2] == b[2] {
			t.Errorf("two games printed %v and %v", a, b)
		}
	})
}

func TestOwnModulesRunInEachGame(t *testing.T) {
	dir := write(t, "main.py", sayWarm+"import helper\nprint(helper.loaded)", "helper.py", "import sys\nloaded = 'decimal' in sys.modules\nimport decimal\nprint('helper')")
	p := pythonAt(t, systemPython, dir+"/main.py")
	p.Files = []string{dir}
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		for range 2 {
			runWarm(t, box, p).want(t, "helper\nTrue")
		}
	})
}

func TestSafePathKeepsTheScriptsFolderOut(t *testing.T) {
	p := pythonAt(t, systemPython, write(t, "random.py", sayWarm+"import random\nprint(random.randrange(1))")+"/random.py")
	p.Env = []string{"PYTHONSAFEPATH=1"}
	box := off.open(t, testConfig{})
	if run(t, box, cold(p)).Code != 0 {
		t.Skip("this Python is older than 3.11")
	}
	runWarm(t, box, p).want(t, "0")
}

func TestFallsBackToCold(t *testing.T) {
	// PYTHONUSERBASE installs libraries without a virtualenv.
	box := off.open(t, testConfig{})
	base := t.TempDir()
	locate := python(t, "import site\nprint(site.getusersitepackages())")
	locate.Env = []string{"PYTHONUSERBASE=" + base}
	site := run(t, box, locate).stdout
	must(t, os.MkdirAll(site, 0o755))
	libraries := map[string]string{
		"threaded": "import threading, time\nthreading.Thread(target=time.sleep, args=[600], daemon=True).start()",
		"noisy":    "import sys\nprint('hello', file=sys.stderr)",
		"holding":  "file = open(__file__)",
		"sharing":  "import mmap\nmemory = mmap.mmap(-1, 10)",
		"writing":  "import os\nopen(os.environ['HOME'] + '/config', 'w').close()",
		"sound":    "",
	}
	for name, source := range libraries {
		must(t, os.WriteFile(site+"/"+name+".py", []byte(source), 0o644))
	}
	importing := func(name string) *setup.Program {
		p := python(t, sayWarm+"import "+name)
		p.Env, p.Runtime = locate.Env, append(slices.Clone(p.Runtime), base)
		return p
	}

	each(t, mainPaths[:2], testConfig{}, func(t *testing.T, box testBox) {
		runWarm(t, box, importing("sound")).want(t, "")
		for name := range libraries {
			if name != "sound" {
				run(t, box, importing(name)).want(t, "False")
			}
		}
		brought := importing("sound")
		brought.Files = append(brought.Files, base)
		run(t, box, brought).want(t, "False")

		optioned := importing("sound")
		optioned.Argv, optioned.Python = slices.Insert(optioned.Argv, 1, "-Wdefault"), &setup.Python{Script: 2}
		run(t, box, optioned).want(t, "False")
		switched := importing("sound")
		switched.Argv, switched.Python = slices.Insert(switched.Argv, 1, "-uO"), &setup.Python{Script: 2}
		runWarm(t, box, switched).want(t, "")

		dir := write(t, "main.py", sayWarm+"import json", "json.py", "print('mine')")
		shadowing := pythonAt(t, systemPython, dir+"/main.py")
		shadowing.Files = []string{dir}
		run(t, box, shadowing).want(t, "False\nmine")
	})
}

func TestColdByRequest(t *testing.T) {
	t.Setenv(coldVariable, "1")
	run(t, off.open(t, testConfig{}), python(t, sayWarm)).want(t, "False")
}

func TestBotsShareAParentAndSurviveIt(t *testing.T) {
	box := off.open(t, testConfig{})
	var p *setup.Program
	for i, imports := range []string{"import json", "import json, os", "from json import loads", "import json"} {
		p = python(t, fmt.Sprintf("%s%s\nprint(%d)", sayWarm, imports, i))
		runWarm(t, box, p).want(t, fmt.Sprint(i))
	}
	parents := below(box.supervisor.cmd.Process.Pid)
	if len(parents) != 1 {
		t.Fatalf("the parents are %v", parents)
	}
	parent, err := os.FindProcess(parents[0])
	must(t, err)
	must(t, parent.Kill())
	run(t, box, p).want(t, "False\n3")
}
