// Package engine plays matches between running bots. It knows nothing of
// arenas, schedules or runs: its callers choose each match.
package engine

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"botarena/judge/internal/game"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/sandbox/affinity"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// Options say how to play.
type Options struct {
	// Jobs is the number of games at once; 0 is as many as the cores allow.
	Jobs int
	// Seats is the most that a match will have.
	Seats int
	// Cores is the most that a seat will have, as in setup.Limits.
	Cores int
	// Memory is the most that a seat may take.
	Memory  int64
	Sandbox setup.Sandbox
	// Hidden is what no bot may read.
	Hidden []string
	// Warn, if set, is told of whatever weakens the results.
	Warn func(string)
}

// An Engine is a sandbox, and what has been learnt about the bots that played
// in it. Its methods may be called concurrently.
type Engine struct {
	box *sandbox.Sandbox
	capacity

	pool        *pool
	cores       affinity.Registry
	nonstarters nonstarters
	paces       sync.Map // by bot
	exclusive   exclusiveLock
	// delayed counts the requests on which a busy machine kept a bot waiting for
	// a good part of its move limit.
	delayed atomic.Int64

	warn     func(string)
	warnBusy func()
}

// Open starts the sandbox.
func Open(options Options) (*Engine, error) {
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	c, err := fit(options)
	if err != nil {
		return nil, err
	}
	e := &Engine{capacity: c, warn: options.Warn}
	e.warnBusy = sync.OnceFunc(func() {
		e.warn("the machine is busy: bots are not charged for waiting for a core, but the run is slower, and bots that watch the clock get less done")
	})
	if c.jobs*c.width > cores {
		e.warn(fmt.Sprintf("%d jobs share %s, which is enough for %d: bots are not charged for waiting for one, but those that watch the clock get less done, and can be slowed by other games", c.jobs, text.Count(cores, "core"), cores/c.width))
		e.warnBusy = func() {}
	}
	box, err := sandbox.Open(sandbox.Config{Mode: options.Sandbox, Hidden: options.Hidden, Cold: !c.warm})
	if err != nil {
		return nil, err
	}
	e.box, e.pool = box, newPool(c.spare)
	if box.Protection().Method != sandbox.Namespaces {
		checkDisk(options, c.jobs)
	}
	if warning := box.Protection().Warning(); warning != "" {
		e.warn(warning)
	}
	return e, nil
}

// Protection says what is in force.
func (e *Engine) Protection() sandbox.Protection { return e.box.Protection() }

// Close ends every process that the engine still has.
func (e *Engine) Close() error {
	e.pool.close()
	return e.box.Close()
}

// Play plays one match, as Worker.Play does.
func (e *Engine) Play(ctx context.Context, m Match, watch func(Event)) (*Result, error) {
	worker := e.NewWorker()
	defer worker.Close()
	return worker.Play(ctx, m, watch)
}

// PlayAll plays the match of each item, several at once, until they run out,
// ctx is cancelled, or something fails. It calls done with what Play returned
// for each, from several goroutines and in no set order. An error from done
// stops the rest, and is returned.
func PlayAll[T any](ctx context.Context, e *Engine, items iter.Seq[T], match func(T) Match, done func(T, *Result, error) error) error {
	if machineIsBusy() {
		e.warnBusy()
	}
	padHeap()
	group, ctx := errgroup.WithContext(ctx)
	// The queue is filled in bursts, since waking its goroutine for each game would slow quick ones.
	const burst = 32
	queue, low := make(chan T, e.jobs+burst), make(chan struct{}, 1)
	group.Go(func() error {
		defer close(queue)
		for item := range items {
			for queue <- item; len(queue) == cap(queue); {
				select {
				case <-low:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
		}
		return nil
	})
	for range e.jobs {
		group.Go(func() error {
			worker := e.NewWorker()
			defer worker.Close()
			for item := range queue {
				if len(queue) <= e.jobs {
					select {
					case low <- struct{}{}:
					default:
					}
				}
				result, err := worker.Play(ctx, match(item), nil)
				if err := done(item, result, err); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// padHeap holds a block that is never touched. With a small heap, the collector
// stops quick games many times a second, and a higher GOGC would cost large runs memory.
var padHeap = sync.OnceValue(func() []byte { return make([]byte, 24<<20) })

// Forget releases all that the engine keeps for a bot, which must not be in a
// game. If it plays again, it does so as a new bot.
func (e *Engine) Forget(bot *setup.Bot) {
	e.pool.forget(bot)
	e.nonstarters.forget(bot)
	e.paces.Delete(bot)
	e.box.Forget(&bot.Program)
}

// Unreusable returns the fault that a bot had only in a reused process, after
// which its processes are no longer kept; or nil.
func (e *Engine) Unreusable(bot *setup.Bot) *game.Fault { return e.pool.barredFor(bot) }

func (e *Engine) stopReusing(bot *setup.Bot, fault *game.Fault) {
	if _, known := e.pool.barred.LoadOrStore(bot, fault); !known {
		e.warn(fmt.Sprintf("%s says that it is reusable, but failed in a process that had played before (%s: %s), so it got new ones; this was not held against it",
			text.Line(bot.Name), fault.Kind, text.Line(fault.What)))
	}
}
