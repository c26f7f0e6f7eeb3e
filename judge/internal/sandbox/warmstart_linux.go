package sandbox

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/sandbox/seccomp"
	"botarena/judge/internal/sandbox/warm"
	"botarena/judge/internal/setup"
)

// A warmStart is how one bot is started warm.
type warmStart struct {
	warm.Survey
	limits            Limits
	aliases           seccomp.Aliases
	script, scriptDir string
	// cache is the file of its compiled code, once there is one.
	cache atomic.Pointer[string]

	mu sync.Mutex
	// interpreter is the bot without its script, its files and its late variables,
	// which are those to be set after the fork.
	interpreter setup.Program
	late        []string
	attempt     *attempt
	suits       *bool // whether the attempt's parent suits the bot, once known
}

// plan returns nil for a bot that must start cold. Its files are read from sources.
func (ps *parents) plan(prog *prepared, sources []string) *warmStart {
	p, limits := prog.Program, prog.limits
	if p.Python.Script < 1 || p.Python.Script >= len(p.Argv) || !ps.adopts || limits.Output != "" {
		return nil
	}
	// A parent must not run the bot's code, as it would if the bot brought its own
	// interpreter, or told the interpreter or the loader what to run or where to look.
	interpreter := p.Argv[:p.Python.Script]
	if at := slices.Index(interpreter, warm.SafeLauncher); at > 1 {
		interpreter = interpreter[:at-1] // a parent does that job itself
	}
	for _, option := range interpreter[1:] {
		if !warm.IsPlainSwitch(option) {
			return nil
		}
	}
	var own []string
	for _, path := range p.Files {
		own = append(own, path, paths.Real(path))
	}
	trusted := append([]string{p.Argv[0]}, p.Runtime...)
	for _, pair := range p.Env {
		switch key, value, _ := strings.Cut(pair, "="); {
		case key == "LD_LIBRARY_PATH" && !slices.ContainsFunc(filepath.SplitList(value), func(dir string) bool { return !paths.WithinAny(dir, slices.Concat(p.Runtime, ps.system)) }):
			trusted = append(trusted, filepath.SplitList(value)...)
		case strings.HasPrefix(key, "LD_"), key == "HOME", key == "PYTHONPATH", key == "PYTHONHOME":
			return nil
		case key == "PYTHONUSERBASE":
			trusted = append(trusted, value)
		}
	}
	if slices.ContainsFunc(trusted, func(path string) bool { return paths.WithinAny(path, own) || paths.WithinAny(paths.Real(path), own) }) {
		return nil
	}
	script := p.Argv[p.Python.Script]
	if !filepath.IsAbs(script) {
		script = filepath.Join(p.Dir, script)
	}
	survey, ok := warm.Scan(p.Copy+script, sources)
	if !ok {
		return nil
	}
	for i, source := range survey.Sources {
		survey.Sources[i] = strings.TrimPrefix(source, p.Copy)
	}
	w := &warmStart{
		Survey: survey, limits: limits, aliases: prog.aliases, script: script, scriptDir: filepath.Dir(strings.TrimPrefix(paths.Real(p.Copy+script), p.Copy)),
		interpreter: setup.Program{Argv: interpreter, Runtime: p.Runtime}, late: p.Env,
	}
	w.setEarly(func(name string) bool { return !warm.IsOrdinary(name) })
	return w
}

// setEarly gives the interpreter the late variables whose names match, and reports whether any did.
func (w *warmStart) setEarly(matches func(name string) bool) bool {
	var late []string
	for _, pair := range w.late {
		if name, _, _ := strings.Cut(pair, "="); matches(name) {
			w.interpreter.Env = append(w.interpreter.Env, pair)
		} else {
			late = append(late, pair)
		}
	}
	moved := len(late) < len(w.late)
	w.late = late
	return moved
}

// await returns the bot's parent, or nil if it is to start cold this time. The
// parent is kept until doneForking.
func (ps *parents) await(w *warmStart) *parent {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ; ; w.attempt, w.suits = nil, nil {
		if w.attempt == nil {
			w.attempt = ps.attempt(w)
		}
		if w.attempt == nil || !w.attempt.await() {
			return nil
		}
		p := w.attempt.parent
		if w.suits == nil {
			// Imports that failed may have lacked a variable.
			if w.setEarly(func(name string) bool { return p == nil || p.mayUse(name) }) {
				ps.leave(w)
				continue
			}
			w.suits = new(p != nil && w.Suits(p.Modules))
		}
		if !*w.suits {
			return nil
		}
		if ps.startForking(p, w) {
			return p
		}
	}
}

// forget releases the bot's compiled code, and its claim on a parent.
func (ps *parents) forget(w *warmStart) {
	ps.leave(w)
	// It is not left nil, or a start that is still being released could fill it.
	if cache := w.cache.Swap(new("")); cache != nil {
		scratch.Remove(filepath.Dir(*cache))
	}
}
