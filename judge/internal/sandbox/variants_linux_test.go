package sandbox

import (
	"fmt"
	"os"
	"testing"
)

func TestAForgottenVariantLeavesNothing(t *testing.T) {
	bot := python(t, "import os, random\nprint(os.environ['DEPTH'], os.getenv('RISK_0'))")
	each(t, mainPaths, testConfig{}, func(t *testing.T, box testBox) {
		supervisor := box.supervisor.cmd.Process.Pid
		for i := range 10 {
			variant := *bot
			variant.Env = []string{fmt.Sprint("DEPTH=", i), fmt.Sprintf("RISK_%d=a=b", i%2)}
			runWarm(t, box, &variant).want(t, fmt.Sprint(i, []string{" a=b", " None"}[i%2]))
			box.Forget(&variant)
		}
		if len(box.known) != 0 {
			t.Errorf("%d programs are known", len(box.known))
		}
		eventually(t, "the parents are gone", func() bool { return len(below(supervisor)) == 0 })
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
