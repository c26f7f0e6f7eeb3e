package sandbox

import (
	"testing"
	"time"
)

func TestUsageCoversChildren(t *testing.T) {
	p := python(t, `
import os, sys, time
def burn():
    start = time.process_time()
    while time.process_time() - start < 0.06:
        pass
if os.fork() == 0:
    ballast = b"x" * (40 << 20)
    burn()
    os._exit(0)
os.wait()
print("waited")
input()
burn()
print("burnt")
input()`)
	each(t, mainPaths, Config{}, func(t *testing.T, box *Sandbox) {
		s := start(t, box, p)
		s.line()
		eventually(t, "it is not runnable", func() bool { return !s.Usage().Runnable })
		before := s.Tally()
		if usage := s.Usage(); usage.CPU < 40*time.Millisecond || before.CPU < 40*time.Millisecond {
			t.Errorf("usage %+v and tally %+v leave out the child", usage, before)
		}
		s.say("")
		if after := s.Tally(); after.CPU-before.CPU < 50*time.Millisecond {
			t.Errorf("the tally went from %+v to %+v", before, after)
		}
		if exit, _ := s.Kill(); exit.CPU < 110*time.Millisecond || exit.PeakMemory < 40<<20 {
			t.Errorf("%+v leaves out the child", exit)
		}
	})
}

func TestPauseStopsTheWholeTree(t *testing.T) {
	p := python(t, `
import os, time
if os.fork() == 0:
    os.setsid()
    print("spinning")
    while True:
        pass
time.sleep(600)`)
	each(t, mainPaths, Config{}, func(t *testing.T, box *Sandbox) {
		s := start(t, box, p)
		s.line()
		eventually(t, "it is runnable", func() bool { return s.Usage().Runnable })
		s.Pause()
		before := s.Usage().CPU
		time.Sleep(200 * time.Millisecond)
		// Stopping takes a moment, and a running process's clock lags by a tick.
		if used := s.Usage().CPU - before; used > 15*time.Millisecond {
			t.Errorf("it used %v while paused", used)
		}
		s.Resume()
		eventually(t, "it runs again", func() bool { return s.Usage().CPU > before+20*time.Millisecond })
	})
}
