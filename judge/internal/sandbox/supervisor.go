package sandbox

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/descriptor"
	"botarena/judge/internal/sandbox/scratch"
)

// supervisorName is the supervisor's whole command line. It avoids the judge's
// name, so that killing the judge by name leaves the supervisor to clean up.
const supervisorName = "bot-supervisor"

const controlLink link = 3

func isSupervisor() bool { return len(os.Args) == 1 && os.Args[0] == supervisorName }

func init() {
	if isSupervisor() {
		runtime.LockOSThread() // keeps lanes off the main thread, as tree.Adopt requires
	}
}

// Init must be the first call in main and TestMain. If this process was started
// as a sandbox's supervisor, Init does that job and never returns.
func Init() {
	if isSupervisor() {
		supervise()
		unix.Exit(0) // os.Exit would write coverage data in tests
	}
	initialised = true
}

// initialised stops a binary that would not act as a supervisor from starting itself.
var initialised bool

// A supervisor is the parent of every program that the judge starts.
type supervisor struct {
	settings
	jailer *jailer

	mu      sync.Mutex
	inmates map[int]func() (*inmate, error)
	lanes   map[link]bool
}

// supervise serves the judge until it closes the control link or dies.
func supervise() {
	signal.Notify(make(chan os.Signal, 1), unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGPIPE)
	s := &supervisor{inmates: map[int]func() (*inmate, error){}, lanes: map[link]bool{}}
	if _, err := controlLink.receive(&s.settings); err != nil {
		return
	}
	work, err := os.MkdirTemp(string(s.Temp), "judge-sandbox-")
	if err != nil {
		controlLink.send(greeting{Failure: failureOf(fmt.Errorf("%w; set TMPDIR to a folder that you can write to", err))})
		return
	}
	defer scratch.Remove(work)

	// Lanes spend their time in system calls. With Ps to spare, the runtime need
	// not take a lane's P away each time and hand it back.
	runtime.GOMAXPROCS(4 * runtime.GOMAXPROCS(0))
	if err = descriptor.KeepFromChildren(); err == nil {
		s.jailer, err = newJailer(s.settings, work)
	}
	if err != nil {
		controlLink.send(greeting{Failure: failureOf(err)})
		return
	}
	defer s.jailer.close()
	controlLink.send(greeting{Protection: s.jailer.protection, Work: verbatim(work)})
	s.serveLanes()
}

func (s *supervisor) serveLanes() {
	var serving sync.WaitGroup
	for {
		fds, err := controlLink.receive(new(any))
		if err != nil {
			break
		}
		for _, fd := range fds {
			s.mu.Lock()
			s.lanes[link(fd)] = true
			s.mu.Unlock()
			serving.Go(func() {
				s.serve(link(fd))
				s.mu.Lock()
				defer s.mu.Unlock()
				delete(s.lanes, link(fd))
				descriptor.Close(fd)
			})
		}
	}
	s.mu.Lock()
	for lane := range s.lanes {
		unix.Shutdown(int(lane), unix.SHUT_RD)
	}
	s.mu.Unlock()
	serving.Wait()
}

// inmate returns the program that a request names, preparing it the first time.
func (s *supervisor) inmate(r request) (*inmate, error) {
	s.mu.Lock()
	if s.inmates[r.ID] == nil {
		s.inmates[r.ID] = untilSuccess(func() (*inmate, error) {
			program := unquoted(r.Program)
			if s.jailer.protection.Files { // or else it may use all that lies around its files
				program.Copy = string(r.Copy)
			}
			return s.jailer.admit(program, r.Limits)
		})
	}
	admit := s.inmates[r.ID]
	s.mu.Unlock()
	return admit()
}

// untilSuccess is sync.OnceValues, except that it tries again after an error.
func untilSuccess[T any](f func() (*T, error)) func() (*T, error) {
	var mu sync.Mutex
	var value *T
	return func() (_ *T, err error) {
		mu.Lock()
		defer mu.Unlock()
		if value == nil {
			value, err = f()
		}
		return value, err
	}
}
