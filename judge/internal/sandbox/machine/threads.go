package machine

import (
	"runtime"
	"sync"
)

// KeepThreads makes Go start n threads now, which it then keeps. It could not
// survive needing one later, when other programs had taken the last.
func KeepThreads(n int) {
	var started, ended sync.WaitGroup
	started.Add(n)
	for range n {
		ended.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			started.Done()
			started.Wait()
		})
	}
	ended.Wait()
}
