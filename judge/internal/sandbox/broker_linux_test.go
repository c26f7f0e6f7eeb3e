package sandbox

import (
	"fmt"
	"net"
	"os"
	"runtime"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

const socketHelpers = `import socket
def listen(address):
    global listener
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address)
    listener.listen()
def dial(address):
    socket.socket(socket.AF_UNIX).connect(address)
`

func TestUnixSocketsReachOnlyAProgramsOwn(t *testing.T) {
	dir := write(t, "bot.py", socketHelpers+prober)
	outside, abstract := dir+"/s", "judge-test-"+strconv.Itoa(os.Getpid())
	for _, address := range []string{outside, "@" + abstract} {
		listener, err := net.Listen("unix", address)
		must(t, err)
		defer listener.Close()
	}
	p := pythonAt(t, systemPython, dir+"/bot.py")
	p.Files = []string{dir}
	attempts := []string{fmt.Sprintf(`dial(%q)`, outside), `dial("s")`, fmt.Sprintf(`dial("\0%s")`, abstract)}
	start(t, off.open(t, testConfig{}), p).allows(attempts...)

	probe(t, testConfig{}, p, func(box testBox, s session) {
		s.allows(fmt.Sprintf(`os.symlink(%q, scratch + "/out")`, dir))
		s.refuses(append(attempts, `dial(scratch + "/out/s")`, `listen(scratch + "/out/new")`, `listen("new")`)...)
		other := start(s.t, box, p)
		for _, address := range []string{s.say("scratch") + ` + "/a"`, `"/tmp/judge-test-socket"`, `"\0judge-test-own"`} {
			s.allows("listen("+address+")", "dial("+address+")")
			other.refuses("dial(" + address + ")")
		}
		other.allows(`listen("\0judge-test-own")`)
	})
}

func TestTmpLeadsOnlyToScratch(t *testing.T) {
	outside := write(t, "secret", "")
	p := python(t, prober)
	probe(t, testConfig{}, p, func(box testBox, s session) {
		const note, link = `"/tmp/judge-test-note"`, `"/tmp/judge-test-link"`
		s.allows(`open(`+note+`, "w").write("x")`, `open(scratch + "/judge-test-note").read() == "x"`, fmt.Sprintf(`os.symlink(%q, %s)`, outside, link))
		start(s.t, box, p).refuses(`open(`+note+`)`, `os.stat(`+note+`)`)
		for _, attempt := range []string{
			`open(%s + "/secret")`, `open(%s + "/new", "w")`, `os.mkdir(%s + "/new")`, `os.remove(%s + "/secret")`, `os.chmod(%s + "/secret", 0)`,
			`os.truncate(%s + "/secret", 1)`, `os.rename(%s + "/secret", scratch + "/taken")`, `os.link(%s + "/secret", scratch + "/taken")`, `os.listdir(%s)`,
		} {
			s.refuses(fmt.Sprintf(attempt, link))
		}
		if there, missing := s.say(`os.chmod(`+link+` + "/secret", 0)`), s.say(`os.chmod(`+link+` + "/missing", 0)`); there != missing {
			s.t.Errorf("a hidden file gave %s, and a missing one %s", there, missing)
		}
		s.refuses(`open("/proc/%d/status" % os.getppid())`)
		s.allows(`os.chdir("/tmp")`, `open("judge-test-near", "w").close()`, `os.path.exists(scratch + "/judge-test-near")`)
		if _, err := os.Lstat("/tmp/judge-test-note"); err == nil {
			s.t.Error("it wrote in the machine's /tmp")
		}
	})
}

func TestNoTimerWakesAPausedProgram(t *testing.T) {
	p := python(t, fmt.Sprintf(`def arm(number):
    timer = ctypes.c_int()
    syscall(%d, 1, (ctypes.c_int * 16)(0, 0, number), ctypes.byref(timer))
    syscall(%d, timer.value, 0, (ctypes.c_long * 4)(0, 0, 600, 0), 0)
`, unix.SYS_TIMER_CREATE, unix.SYS_TIMER_SETTIME)+prober)
	probe(t, testConfig{}, p, func(_ testBox, s session) {
		s.refuses(`arm(signal.SIGCONT)`)
		s.allows(`arm(signal.SIGALRM)`)
	})
}

func TestSignalsInterruptOnlyCallsThatWait(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("calls are restarted only on amd64")
	}
	p := python(t, `import os, signal, subprocess
ticks = []
signal.signal(signal.SIGALRM, lambda *_: ticks.append(1))
signal.setitimer(signal.ITIMER_REAL, 0.002, 0.002)
while len(ticks) < 50:
    os.stat("/usr")
    os.mkdir("/tmp/judge-test-folder")
    os.rmdir("/tmp/judge-test-folder")
signal.setitimer(signal.ITIMER_REAL, 0)
print(subprocess.getoutput("echo a | cat | cat; exit 3"))
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    os.read(0, 1)
except KeyboardInterrupt:
    print("interrupted")
while True:
    pass`)
	each(t, confined, testConfig{}, func(t *testing.T, box testBox) {
		s := start(t, box, p)
		if got := s.line() + " " + s.line(); got != "a interrupted" {
			t.Errorf("got %q", got)
		}
		s.Pause()
		before := s.awaitStopped()
		s.Resume()
		eventually(t, "it runs again", func() bool { return s.Usage().CPU > before })
		if exit, _ := s.Kill(); exit.Signal != unix.SIGKILL {
			t.Errorf("it ended with %+v", exit)
		}
	})
}
