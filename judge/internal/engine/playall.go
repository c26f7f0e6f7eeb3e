package engine

import (
	"context"
	"errors"
	"iter"
	"sync"

	"golang.org/x/sync/errgroup"
)

// ErrEnough, from done, ends PlayAll as if the items had run out.
var ErrEnough = errors.New("no more games are needed")

// PlayAll plays the match of each item, several at once, until they run out,
// ctx is cancelled, or something fails. It calls done with what Play returned
// for each, from several goroutines and in no set order. An error from done
// stops the rest, and is returned.
//
// It ends by checking each bot's last reused games. If one fails, done gets that
// item again, with a result that says so.
func PlayAll[T any](ctx context.Context, e *Engine, items iter.Seq[T], match func(T) Match, done func(T, *Result, error) error) error {
	if machineIsBusy() {
		e.warnBusy()
	}
	last := lastGames[T]{latest: map[*claim]sample[T]{}, oldest: map[*claim]sample[T]{}}
	err := each(ctx, e, items, func(ctx context.Context, w *Worker, item T) error {
		m := match(item)
		result, err := w.Play(ctx, m, nil)
		if err == nil {
			last.add(e, item, m, result)
		}
		return done(item, result, err)
	})
	if err != nil && err != ErrEnough {
		return err
	}
	return each(ctx, e, last.all, func(ctx context.Context, w *Worker, s sample[T]) error {
		result, err := w.Recheck(ctx, s.match, s.result.Record, s.seat)
		if result == nil {
			return err
		}
		if err := done(s.item, result, nil); err != ErrEnough {
			return err
		}
		return nil
	})
}

// each shares some work among as many workers as there are jobs.
func each[T any](ctx context.Context, e *Engine, items iter.Seq[T], work func(context.Context, *Worker, T) error) error {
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
				if err := work(ctx, worker, item); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// A sample is a seat of a game that a reused process played.
type sample[T any] struct {
	item   T
	match  Match
	result *Result
	seat   int
}

// lastGames keeps two unchecked games of each bot: its latest, and the one whose
// process had played most.
type lastGames[T any] struct {
	mutex          sync.Mutex
	latest, oldest map[*claim]sample[T]
}

func (l *lastGames[T]) add(e *Engine, item T, m Match, result *Result) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for seat, age := range result.unchecked {
		if age == 0 {
			continue
		}
		c, s := e.claimOf(m.Seats[seat].Bot), sample[T]{item, m, result, seat}
		if old, found := l.oldest[c]; !found || age >= old.result.unchecked[old.seat] {
			l.oldest[c] = s
		}
		l.latest[c] = s
	}
}

func (l *lastGames[T]) all(yield func(sample[T]) bool) {
	for c, latest := range l.latest {
		oldest := l.oldest[c]
		if !yield(latest) || oldest.result != latest.result && !yield(oldest) {
			return
		}
	}
}
