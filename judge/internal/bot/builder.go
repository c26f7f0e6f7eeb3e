package bot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/sandbox/scratch"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/progress"
)

// mostBuilds bounds the builds that run at once, and so their memory.
const mostBuilds = 4

var errNotBuilt = Unavailable("there is no build in this machine's cache, and --no-build makes none: run with --build-only first, " +
	"and give both runs the same XDG_CACHE_HOME")

// A job is a version to build, and then what came of that.
type job struct {
	name   string
	recipe *setup.Recipe
	copy   string // its sources are read at this plus their paths

	version  string
	tools    toolchain
	versions map[string]string // of its compilers
	outcome
	err error
}

// A builder makes builds in a sandbox of its own.
type builder struct {
	*Resolver
	dir   string
	box   *sandbox.Sandbox
	retry bool

	trials sync.Map // by language, a func() error that tries it once
}

// compile settles each job from the cache, or else by building it.
func (r *Resolver) compile(ctx context.Context, jobs []*job) {
	options := r.options
	if len(jobs) == 0 {
		return
	}
	if r.built == nil {
		r.built, r.tools = map[string]*job{}, map[string]tool{}
	}
	b := &builder{Resolver: r, dir: BuildsDir(), retry: options.Retry}
	safe := ownFolder(filepath.Dir(b.dir))
	var pending []*job
	for _, j := range jobs {
		if j.version, j.err = versionOf(ctx, j.recipe, func(path string) string { return j.copy + path }); j.err != nil || r.built[j.version] != nil {
			continue
		}
		if r.built[j.version] = j; safe != nil {
			j.err = cacheError(safe)
		} else if !b.settle(ctx, j, options.NoBuild) {
			pending = append(pending, j)
		}
	}
	if len(pending) > 0 {
		b.buildAll(ctx, pending, cmp.Or[io.Writer](options.Log, io.Discard))
	}
	for _, j := range jobs {
		if first := r.built[j.version]; j.err == nil {
			j.outcome, j.err = first.outcome, cmp.Or(first.err, first.outcome.err())
		}
	}
}

func cacheError(err error) error {
	return machineErrorf("a build can't be stored: %w; make room, or set XDG_CACHE_HOME to a folder of yours", err)
}

func (b *builder) folder(j *job) string { return filepath.Join(b.dir, j.version+"-"+j.tools.stamp()) }

// settle reports whether a job needs no building, or can have none.
func (b *builder) settle(ctx context.Context, j *job, noBuild bool) (settled bool) {
	var cannot error
	if j.tools, cannot = b.toolchainFor(ctx, j.recipe); cannot == nil {
		for _, name := range append([]string{j.recipe.Command[0]}, compilers[j.recipe.Language]...) {
			if tool, found := j.tools[name]; found {
				j.versions = merged(j.versions, b.versionOfCommand(ctx, name, tool.path))
			}
		}
		j.outcome, settled = b.recall(j)
	}
	if noBuild {
		cannot = cmp.Or[error](cannot, errNotBuilt)
	}
	if !settled && cannot != nil { // a cluster's nodes often lack the compilers of its login machine
		if j.outcome, settled = recallAny(b.dir, j.version); !settled {
			j.err = cannot
			return true
		}
	}
	if settled {
		markUsed(filepath.Dir(j.output))
	}
	return settled
}

func (b *builder) recall(j *job) (outcome, bool) {
	o, ok := recall(b.folder(j))
	o.Tools = merged(o.Tools, j.versions)
	return o, ok && (o.Failure == "" || !b.retry)
}

func (b *builder) buildAll(ctx context.Context, jobs []*job, log io.Writer) {
	if err := b.open(); err != nil {
		for _, j := range jobs {
			j.err = err
		}
		return
	}
	defer b.box.Close()
	prune(b.dir)
	fmt.Fprintf(log, "Building %s.\n", text.Count(len(jobs), "bot"))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostBuilds))
	var mutex sync.Mutex
	done := 0
	for _, j := range jobs {
		group.Go(func() error {
			began, verdict := time.Now(), "built"
			if j.err = b.buildOnce(ctx, j); j.err != nil || j.Failure != "" {
				verdict = "failed"
			}
			mutex.Lock()
			defer mutex.Unlock()
			if done++; ctx.Err() == nil {
				fmt.Fprintf(log, "  %d of %d: %s %s in %s\n", done, len(jobs), text.Line(j.name), verdict, progress.Duration(time.Since(began)))
			}
			return nil
		})
	}
	group.Wait()
}

// open starts the sandbox, if it can confine a build or has been turned off.
func (b *builder) open() (err error) {
	config := sandbox.Config{Mode: setup.SandboxAuto, Hidden: b.hidden()}
	if b.Unconfined {
		config.Mode = setup.SandboxOff
	}
	if err := os.MkdirAll(b.dir, 0o700); err != nil {
		return cacheError(err)
	}
	if b.box, err = sandbox.Open(config); err != nil {
		return MachineError{err}
	}
	if held := b.box.Protection(); !b.Unconfined && !(held.Files && held.Network) {
		b.box.Close()
		return Unavailable(fmt.Sprintf("the sandbox can't confine a build on the judge's machine (%s): use another machine, or set `sandbox: off` if you trust the sources", held.Reason))
	}
	return nil
}

// buildOnce builds a job and stores the outcome, unless another judge just has.
func (b *builder) buildOnce(ctx context.Context, j *job) error {
	folder := b.folder(j)
	lock, err := claimFolder(ctx, folder)
	if err != nil {
		return cmp.Or(ctx.Err(), cacheError(err))
	}
	defer lock.Close()
	var known bool
	if j.outcome, known = b.recall(j); known {
		return nil
	}
	os.Remove(filepath.Join(folder, outcomeName))
	output := filepath.Join(folder, outputName)
	j.outcome, err = b.build(ctx, j, output)
	if err == nil && (j.Failure != "" || showsFailure(j.Log)) {
		err = b.checkMachine(ctx, j, folder)
	}
	j.Tools, j.MachineChecked = j.versions, true
	if j.Failure == "" {
		j.Log = ""
	}
	if err != nil || j.Failure != "" {
		scratch.Remove(output)
	}
	if err != nil {
		return err
	}
	if err := j.store(folder); err != nil {
		return cacheError(err)
	}
	return nil
}

// build runs a recipe in a copy of its sources. An error is not the bot's fault.
func (b *builder) build(ctx context.Context, j *job, output string) (o outcome, err error) {
	scratch.Remove(output)
	place := func(path string) string { return placeIn(output, j.recipe, path) }
	program := j.tools.program(j.recipe.Command, place(j.recipe.Dir))
	err = os.MkdirAll(program.Dir, 0o755)
	if i := slices.Index(program.Argv, "-o") + 1; i > 0 && i < len(program.Argv) && filepath.IsLocal(program.Argv[i]) {
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(filepath.Join(program.Dir, program.Argv[i])), 0o755)) // it holds no source, so no copy would make it
	}
	for _, source := range j.recipe.Sources {
		err = cmp.Or(err, copyTree(ctx, j.copy+source, place(source)))
	}
	if err != nil {
		return o, cmp.Or(ctx.Err(), cacheError(err))
	}
	if copied, _ := versionOf(ctx, j.recipe, place); copied != j.version {
		return o, cmp.Or(ctx.Err(), machineErrorf("the files of %s changed while they were read: run the command again", j.name))
	}
	if j.recipe.Command[0] == "make" && j.recipe.Language != "" {
		err = removePrograms(output)
	}
	goCache := filepath.Join(output, "go-cache")
	if j.recipe.Command[0] == "go" && err == nil {
		err = b.shareGo(ctx, j.tools, program, place(rootOf(j.recipe)), goCache)
	}
	if err != nil {
		return o, cmp.Or(ctx.Err(), cacheError(err))
	}
	if o, err = b.run(ctx, program, output); err != nil || o.Failure != "" {
		return o, err
	}
	if err := removeUnsafe(output); err != nil {
		o.Failure = "its build left files that can't be read"
	}
	scratch.Remove(goCache)
	o.output = output
	return o, nil
}
