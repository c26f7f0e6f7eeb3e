package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
)

func TestVariantsShareAParentAndAreForgotten(t *testing.T) {
	needNumpy(t)
	bot := python(t, sayWarm+"import os, random, numpy\nprint(os.environ['DEPTH'], os.getenv('RISK_0'))")
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		supervisor := box.supervisor.cmd.Process.Pid
		for i := range 30 {
			variant := *bot
			variant.Env = []string{fmt.Sprint("DEPTH=", i), fmt.Sprintf("RISK_%d=a=b", i%2)}
			runWarm(t, box, &variant).want(t, fmt.Sprint(i, []string{" a=b", " None"}[i%2]))
			box.Forget(&variant)
		}
		if parents := below(supervisor); len(parents) != 1 || len(box.known) != 0 {
			t.Errorf("the parents are %v, and %d programs are known", parents, len(box.known))
		}
		eventually(t, "views and compiled code are gone", func() bool {
			const forInstances = 8
			folders, err := os.ReadDir(box.supervisor.reach(box.supervisor.work))
			return err == nil && len(folders) <= forInstances
		})
	})
}

func TestForgettingLeavesProcessesAlone(t *testing.T) {
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		p := shell("read line; /bin/echo $line")
		running := start(t, box, p)
		box.Forget(p)
		for _, s := range []session{running, start(t, box, p)} {
			if got := s.say("here"); got != "here" {
				t.Errorf("got %q", got)
			}
		}
	})
}

func TestVariablesReadAtStartUpActAsInAColdStart(t *testing.T) {
	base := t.TempDir()
	locate := python(t, "import site\nprint(site.getusersitepackages())")
	locate.Env = []string{"PYTHONUSERBASE=" + base}
	site := run(t, off.open(t, testConfig{}), locate).stdout
	native := write(t, "native.c", "#include <stdlib.h>\nint knob(void) { char *v = getenv(\"KNOB\"); return v ? atoi(v) : 0; }")
	must(t, os.CopyFS(site, os.DirFS(write(t,
		"reading.py", "import os\nvalue = os.getenv('KN' + 'OB')",
		"needing.py", "import os\nvalue = os.environ['KNOB']",
		"listing.py", "import os\nvalue = [v for k, v in os.environ.items() if k.startswith('KN')]",
		"setting.py", "import os\nvalue = os.environ['KNOB'] = 'mine'",
		"calling.py", "import ctypes, os\nvalue = ctypes.CDLL(os.path.dirname(__file__) + '/native.so').knob()",
		"early.py", "import sys\nvalue = sys.early",
		"early.pth", "import os, sys; sys.early = os.getenv('EARLY')",
		"hashing.py", "value = hash('a')",
	))))
	must(t, exec.Command(tool(t, "cc"), "-shared", "-fPIC", "-o", site+"/native.so", native+"/native.c").Run())

	each(t, mainPaths[:2], testConfig{}, func(t *testing.T, box testBox) {
		for library, variable := range map[string]string{
			"reading": "KNOB", "needing": "KNOB", "listing": "KNOB", "setting": "KNOB", "calling": "KNOB", "early": "EARLY", "hashing": "PYTHONHASHSEED",
		} {
			for _, value := range []string{"=1", "=2"} {
				p := python(t, fmt.Sprintf("%simport os, %s as it\nprint(it.value, os.environ[%q])", sayWarm, library, variable))
				p.Env, p.Runtime = []string{locate.Env[0], variable + value}, append(slices.Clone(p.Runtime), base)
				runWarm(t, box, p).want(t, run(t, box, cold(p)).stdout[len("False\n"):])
			}
		}
	})
}

func TestUnusedParentsMakeWay(t *testing.T) {
	box := off.open(t, testConfig{})
	bot := python(t, sayWarm)
	for i := range maxParents + 2 {
		variant := *bot
		variant.Env = []string{fmt.Sprint("PYTHONHASHSEED=", i)}
		runWarm(t, box, &variant).want(t, "")
		box.Forget(&variant)
	}
	if parents := below(box.supervisor.cmd.Process.Pid); len(parents) > maxParents {
		t.Errorf("there are %d parents", len(parents))
	}
}
