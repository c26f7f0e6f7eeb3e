package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"botarena/judge/internal/setup"
)

func runWarm(t *testing.T, box testBox, p *setup.Program) result {
	t.Helper()
	r := run(t, box, p)
	if r.preloaded == 0 {
		t.Errorf("it started cold: %+v", r)
	}
	return r
}

// runLikeCold checks that a program does the same in a start that may be warm as in a cold one.
func runLikeCold(t *testing.T, box testBox, p *setup.Program) result {
	t.Helper()
	got, want := run(t, box, p), run(t, box, cold(p))
	if got.stdout != want.stdout || got.stderr != want.stderr || got.Status() != want.Status() {
		t.Errorf("it gives\n%+v\nand cold\n%+v", got, want)
	}
	return got
}

func TestTunedVariablesReachTheBotAndItsLibraries(t *testing.T) {
	box, program := mainPaths[0].open(t, testConfig{}), withLibraries(t, "configured.py", "import os\nlevel = os.getenv('LEVEL')", "extra.py", "")
	for source, wants := range map[string][2]string{
		"import json, os\nprint(os.environ['LEVEL'])":                                                            {"1", "2"},
		"import configured\nprint(configured.level)":                                                             {"1", "2"},
		"import os, sys\nif os.getenv('LEVEL') == '1': import extra\nimport json\nprint('extra' in sys.modules)": {"True", "False"},
	} {
		first := program(source)
		for i, want := range wants {
			p := new(*first)
			p.Env, p.Python = append(slices.Clip(p.Env), fmt.Sprint("LEVEL=", i+1)), &setup.Python{Script: 1, Tuned: []string{"LEVEL"}}
			if got := strings.TrimSpace(runWarm(t, box, p).stdout); got != want {
				t.Errorf("with LEVEL=%d, %q prints %q, want %q", i+1, source, got, want)
			}
		}
	}
}

// withLibraries installs libraries, from pairs of name and content, and returns a maker of programs that have them.
func withLibraries(t *testing.T, pairs ...string) func(source string) *setup.Program {
	base := t.TempDir()
	locate := python(t, "import site\nprint(site.getusersitepackages())")
	locate.Env = []string{"PYTHONUSERBASE=" + base}
	must(t, os.CopyFS(run(t, off.open(t, testConfig{}), locate).stdout, os.DirFS(write(t, pairs...))))
	return func(source string) *setup.Program {
		p := pythonAt(t, systemPython, write(t, "bot.py", source, "mine.py", "", "sub/plain.py", "value = 'mine'")+"/bot.py")
		p.Env, p.Files, p.Runtime = locate.Env, []string{p.Dir}, append(slices.Clone(p.Runtime), base)
		return p
	}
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
		"modules":      "for name in 'json', 'ctypes', 'decimal':\n    print(sorted(sys.modules), sorted(globals()))\n    __import__(name)",
		"submodule":    "import concurrent\nprint(hasattr(concurrent, 'futures'))\nimport concurrent.futures\nprint(concurrent.futures.Future)",
		"uncalled":     "import concurrent\ndef unused():\n    import concurrent.futures\nconcurrent.futures",
		"seeded":       "import random\nrandom.seed(1)\nimport statistics\nprint(random.random())",
		"open file":    "out = open(1, 'w', closefd=False)\nout.write('unflushed')",
		"depth": `def depth():
    try:
        return depth() + 1
    except RecursionError:
        return 0
print(depth(), sys.getrecursionlimit())
sys.setrecursionlimit(3000)
print(depth(), sys.getrecursionlimit())`,
	}
	check := func(t *testing.T, box testBox, interpreter string) {
		for name, source := range sources {
			t.Run(name, func(t *testing.T) {
				p := pythonAt(t, interpreter, write(t, "bot.py", "import sys\n"+source)+"/bot.py", "an argument", "")
				if runLikeCold(t, box, p).preloaded == 0 {
					t.Error("it started cold")
				}
			})
		}
	}
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) { check(t, box, systemPython) })
	for _, interpreter := range filepath.SplitList(os.Getenv("JUDGE_TEST_PYTHONS")) {
		t.Run(interpreter, func(t *testing.T) { check(t, off.open(t, testConfig{}), interpreter) })
	}
}

func TestAnImportSeesWhatTheBotDidBeforeIt(t *testing.T) {
	bot := withLibraries(t,
		"plain.py", "value = 'theirs'",
		"variable.py", "import os\nvalue = os.getenv('KNOB')",
		"folder.py", "import os\nvalue = os.path.basename(os.getcwd())",
		"settings.py", "try:\n    value = open('mine.py').read()\nexcept OSError:\n    value = 'none'",
		"stream.py", "import sys\nvalue = sys.stdout is sys.stderr",
		"drawing.py", "import random\nvalue = random.random()",
		"seeding.py", "import random\nrandom.seed(1)\nvalue = 1",
		"pulling.py", "try:\n    import mine\n    value = 'found'\nexcept ImportError:\n    value = 'missing'",
		"home.py", "import os\npath = os.path.expanduser('~/note')",
	)
	each(t, []path{confined[0], confined[2]}, testConfig{}, func(t *testing.T, box testBox) {
		for _, source := range []string{
			"sys.path.insert(0, 'sub'); from plain import value",
			"os.environ['KNO' + 'B'] = '1'; from variable import value",
			"os.chdir('sub'); from folder import value",
			"from settings import value",
			"out, sys.stdout = sys.stdout, sys.stderr; from stream import value; sys.stdout = out",
			"import random; random.seed(1); from drawing import value",
			"import seeding, random; value = random.random()",
			"from pulling import value",
			"import home; open(home.path, 'w'); value = os.listdir(os.environ['HOME'])",
		} {
			if r := runLikeCold(t, box, bot("import os, sys\n"+source+"\nprint(value)")); r.Code != 0 || r.preloaded == 0 {
				t.Errorf("%s: %+v", source, r)
			}
		}
		for _, value := range []string{"1", "2"} {
			p := bot("from variable import value\nprint(value)")
			p.Env = append(slices.Clone(p.Env), "KNOB="+value)
			runWarm(t, box, p).want(t, value)
		}
	})
}

func TestOnlyImportsBeforeTheFirstReadArePreloadedAndCharged(t *testing.T) {
	const slow = 300 * time.Millisecond
	bot := withLibraries(t, "slow.py", "import time\ntime.sleep(0.3)", "fat.py", "weights = b'x' * (100 << 20)")
	box := confined[0].open(t, testConfig{})
	p := bot("import os, slow\nprint('up')\nos.read(0, 1)\nimport fat")
	s := start(t, box, p)
	s.line()
	if peak := s.Usage().PeakMemory; s.Preloaded() < slow || peak > 50<<20 {
		t.Errorf("it is charged %v and %d bytes", s.Preloaded(), peak)
	}
}

func TestWarmIsChargedTheMemoryOfCold(t *testing.T) {
	needNumpy(t)
	p := python(t, "import numpy\nprint('up')\ninput()")
	box := confined[0].open(t, testConfig{})
	peak := func(p *setup.Program) int64 {
		s := start(t, box, p)
		s.line()
		return s.Usage().PeakMemory
	}
	if got, want := peak(p), peak(cold(p)); max(got-want, want-got) > 3<<20 {
		t.Errorf("it is charged %d bytes warm, and %d cold", got, want)
	}
}

func TestABotThatNeverReadsStartsCold(t *testing.T) {
	box := off.open(t, testConfig{})
	box.limits.Startup = 100 * time.Millisecond
	p := python(t, "import time\ntime.sleep(600)")
	if start(t, box, p).Preloaded() != 0 {
		t.Error("it started warm")
	}
}

func TestWarmStartsWithAnyAllocator(t *testing.T) {
	box := off.open(t, testConfig{})
	for _, allocator := range []string{"malloc", "debug"} {
		p := python(t, "")
		p.Env = []string{"PYTHONMALLOC=" + allocator}
		runWarm(t, box, p).want(t, "")
	}
}

func TestEveryStartHasEveryCore(t *testing.T) {
	p := python(t, "import os\nprint(len(os.sched_getaffinity(0)))")
	all := fmt.Sprint(runtime.NumCPU())
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		for range 3 {
			runWarm(t, box, p).want(t, all)
			run(t, box, cold(p)).want(t, all)
		}
	})
}

func TestWarmGamesShareNothing(t *testing.T) {
	needNumpy(t)
	p := python(t, `import json, random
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
	dir := write(t, "main.py", "import helper\nprint(helper.loaded)", "helper.py", "import decimal\nloaded = True\nprint('helper')")
	p := pythonAt(t, systemPython, dir+"/main.py")
	p.Files = []string{dir}
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		for range 2 {
			runWarm(t, box, p).want(t, "helper\nTrue")
		}
	})
}

func TestSafePathKeepsTheScriptsFolderOut(t *testing.T) {
	p := pythonAt(t, systemPython, write(t, "random.py", "import random\nprint(random.randrange(1))")+"/random.py")
	p.Env = []string{"PYTHONSAFEPATH=1"}
	box := off.open(t, testConfig{})
	if run(t, box, cold(p)).Code != 0 {
		t.Skip("this Python is older than 3.11")
	}
	runWarm(t, box, p).want(t, "0")
}

func TestFallsBackToCold(t *testing.T) {
	bot := withLibraries(t,
		"threaded.py", "import threading, time\nthreading.Thread(target=time.sleep, args=[600], daemon=True).start()",
		"noisy.py", "import sys\nprint('hello', file=sys.stderr)",
		"holding.py", "file = open(__file__)",
		"sharing.py", "import mmap\nmemory = mmap.mmap(-1, 10)",
		"writing.py", "import os\nos.symlink('a', os.environ['HOME'] + '/config')",
		"sound.py", "",
	)
	each(t, mainPaths[:2], testConfig{}, func(t *testing.T, box testBox) {
		brought, optioned, switched := bot("import sound"), bot("import sound"), bot("import sound")
		brought.Files = append(brought.Files, brought.Runtime[len(brought.Runtime)-1])
		optioned.Argv, optioned.Python = slices.Insert(optioned.Argv, 1, "-Wdefault"), &setup.Python{Script: 2}
		switched.Argv, switched.Python = slices.Insert(switched.Argv, 1, "-uO"), &setup.Python{Script: 2}
		runWarm(t, box, switched).want(t, "")

		programs := map[string]*setup.Program{"brought": brought, "optioned": optioned}
		for _, name := range []string{"threaded", "noisy", "holding", "sharing", "writing"} {
			programs[name] = bot("import " + name)
		}
		for name, p := range programs {
			if r := runLikeCold(t, box, p); r.preloaded != 0 || r.Code != 0 {
				t.Errorf("%s: %+v", name, r)
			}
		}
	})
}

func TestTheParentsOwnModulesHideNoneOfABots(t *testing.T) {
	dir := write(t, "main.py", "import ctypes, struct", "ctypes.py", "print('mine')", "struct.py", "print('too')")
	p := pythonAt(t, systemPython, dir+"/main.py")
	p.Files = []string{dir}
	runWarm(t, off.open(t, testConfig{}), p).want(t, "mine\ntoo")
}

func TestColdByRequest(t *testing.T) {
	t.Setenv(coldVariable, "1")
	if runLikeCold(t, off.open(t, testConfig{}), python(t, "")).preloaded != 0 {
		t.Error("it started warm")
	}
}

func TestBotsShareAParentAndSurviveIt(t *testing.T) {
	box := off.open(t, testConfig{})
	var p *setup.Program
	for i, imports := range []string{"import json", "import json, os", "from json import loads", "import json"} {
		p = python(t, fmt.Sprintf("%s\nprint(%d)", imports, i))
		runWarm(t, box, p).want(t, fmt.Sprint(i))
	}
	parents := below(box.supervisor.cmd.Process.Pid)
	if len(parents) != 1 {
		t.Fatalf("the parents are %v", parents)
	}
	parent, err := os.FindProcess(parents[0])
	must(t, err)
	must(t, parent.Kill())
	run(t, box, p).want(t, "3")
}
