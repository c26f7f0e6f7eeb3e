package sandbox

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/sandbox/warm"
	"botarena/judge/internal/setup"
)

// Bounds on warm parents. A bot that they leave without one starts cold.
const (
	maxParents       = 64 // and a fifth of the limit on descriptors
	maxParentsMemory = 4 << 30
	// warmUpWait is how long starts wait for a new parent, before they go ahead cold.
	warmUpWait = 2 * time.Second
	// warmUpLimit is how long a parent may take to import.
	warmUpLimit = time.Minute
)

// parents holds the warm parents. Bots share one if they have the same interpreter
// and environment, and their imports come to the same modules.
type parents struct {
	*spawner
	warming sync.WaitGroup

	mu       sync.Mutex
	closed   bool
	room     int
	used     int64
	attempts map[string]*attempt // by command
	loaded   map[string]*parent  // by interpreter and modules
	live     map[*parent]bool
}

// An attempt is one try at a parent for some list of imports.
type attempt struct {
	deadline time.Time
	done     chan struct{}
	parent   *parent // nil if it failed
}

// A warmStart is how one bot is started warm.
type warmStart struct {
	warm.Survey
	limits Limits
	// interpreter is the bot without its script and files.
	interpreter       *setup.Program
	script, scriptDir string
	// cache is the file of its compiled code, once there is one.
	cache atomic.Pointer[string]

	mu      sync.Mutex
	attempt *attempt
	suits   *bool // whether the attempt's parent suits the bot, once known
}

func newParents(sp *spawner) *parents {
	var descriptors unix.Rlimit
	unix.Getrlimit(unix.RLIMIT_NOFILE, &descriptors)
	return &parents{
		spawner: sp, room: int(min(maxParents, descriptors.Cur/5)),
		attempts: map[string]*attempt{}, loaded: map[string]*parent{}, live: map[*parent]bool{},
	}
}

// plan returns nil for a bot that must start cold.
func (ps *parents) plan(p *setup.Program, limits Limits) *warmStart {
	if p.Python.Script < 1 || p.Python.Script >= len(p.Argv) || !ps.adopts {
		return nil
	}
	// A parent must not run the bot's code, as it would if the bot brought its own
	// interpreter, or told the interpreter or the loader what to run or where to look.
	for _, option := range p.Argv[1:p.Python.Script] {
		if !warm.IsPlainSwitch(option) {
			return nil
		}
	}
	var own []string
	for _, path := range p.Files {
		own = append(own, path, access.Real(path))
	}
	trusted := append([]string{p.Argv[0]}, p.Runtime...)
	for _, pair := range p.Env {
		switch key, value, _ := strings.Cut(pair, "="); {
		case strings.HasPrefix(key, "LD_"), key == "HOME", key == "PYTHONPATH", key == "PYTHONHOME":
			return nil
		case key == "PYTHONUSERBASE":
			trusted = append(trusted, value)
		}
	}
	if slices.ContainsFunc(trusted, func(path string) bool { return access.WithinAny(path, own) || access.WithinAny(access.Real(path), own) }) {
		return nil
	}
	script := p.Argv[p.Python.Script]
	if !filepath.IsAbs(script) {
		script = filepath.Join(p.Dir, script)
	}
	survey, ok := warm.Scan(p.Copy+script, p.Relocated().Files[:len(p.Files)])
	if !ok {
		return nil
	}
	for i, source := range survey.Sources {
		survey.Sources[i] = strings.TrimPrefix(source, p.Copy)
	}
	return &warmStart{
		Survey: survey, limits: limits, script: script, scriptDir: filepath.Dir(access.Real(script)),
		interpreter: &setup.Program{Argv: p.Argv[:p.Python.Script], Env: p.Env, Runtime: p.Runtime},
	}
}

// await returns the bot's parent, or nil if it is to start cold this time.
func (ps *parents) await(w *warmStart) *parent {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.attempt == nil {
		if w.attempt = ps.attempt(w); w.attempt == nil {
			return nil
		}
	}
	if w.suits == nil {
		select {
		case <-w.attempt.done:
		case <-time.After(time.Until(w.attempt.deadline)):
		}
		select {
		case <-w.attempt.done:
			w.suits = new(w.attempt.parent != nil && w.Suits(strings.Fields(w.attempt.parent.modules)))
		default:
			return nil
		}
	}
	if !*w.suits {
		return nil
	}
	return w.attempt.parent
}

// attempt finds or begins the attempt for a bot, unless there is no room now.
func (ps *parents) attempt(w *warmStart) *attempt {
	interpreter := fmt.Sprintf("%q", [][]string{w.interpreter.Argv, w.interpreter.Env, w.interpreter.Runtime}) + fmt.Sprint(w.limits)
	command := interpreter + strings.Join(w.Imports, " ")
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if a := ps.attempts[command]; a != nil || ps.room == 0 || ps.closed {
		return a
	}
	a := &attempt{deadline: time.Now().Add(warmUpWait), done: make(chan struct{})}
	ps.attempts[command] = a
	ps.room--
	ps.warming.Go(func() {
		defer close(a.done)
		a.parent = ps.warmUp(w, interpreter)
	})
	return a
}

func (ps *parents) warmUp(w *warmStart, interpreter string) *parent {
	p, err := ps.startParent(w)
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if err != nil {
		ps.room++
		return nil
	}
	if !ps.closed {
		ps.live[p] = true
		ps.mu.Unlock()
		err = p.awaitImports()
		ps.mu.Lock()
	}
	key := interpreter + p.modules
	if err == nil && !ps.closed && ps.loaded[key] == nil && ps.used+p.size <= maxParentsMemory {
		ps.loaded[key] = p
		ps.used += p.size
		return p
	}
	delete(ps.live, p)
	p.stop()
	ps.room++
	if err != nil {
		return nil
	}
	return ps.loaded[key]
}

func (ps *parents) close() {
	ps.mu.Lock()
	ps.closed = true
	for p := range ps.live {
		p.instance.tree.Abort()
	}
	ps.mu.Unlock()
	ps.warming.Wait()
	for p := range ps.live {
		p.stop()
	}
}
