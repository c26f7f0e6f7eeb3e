package tables

import (
	"iter"

	"botarena/judge/internal/store"
)

// readAhead is run.Results with the reading done on another core, since it
// takes longer than all that is then done with a result.
func readAhead(run *store.Run) iter.Seq2[store.Result, error] {
	const batchSize = 256
	return func(yield func(store.Result, error) bool) {
		batches, stop := make(chan []store.Result, 2), make(chan struct{})
		var failure error // set before batches is closed
		go func() {
			defer close(batches)
			var batch []store.Result
			for result, err := range run.Results() {
				if failure = err; err != nil {
					break
				}
				if batch = append(batch, result); len(batch) == batchSize {
					select {
					case batches <- batch:
						batch = make([]store.Result, 0, batchSize)
					case <-stop:
						return
					}
				}
			}
			batches <- batch
		}()
		defer func() {
			close(stop)
			for range batches { // the caller may close the run as soon as this returns
			}
		}()
		for batch := range batches {
			for _, result := range batch {
				if !yield(result, nil) {
					return
				}
			}
		}
		if failure != nil {
			yield(store.Result{}, failure)
		}
	}
}
