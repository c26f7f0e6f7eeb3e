package affinity

import (
	"runtime"
	"slices"
	"sync"
	"testing"
)

func ownCores() []Core {
	_, cores := readAllowed()
	return cores
}

func needCores(t *testing.T) {
	if len(allowed) < 2 {
		t.Skip("there is only one core")
	}
}

func TestAClaimBindsUntilItIsReleased(t *testing.T) {
	needCores(t)
	runtime.LockOSThread() // so that the last check is of the same thread
	defer runtime.UnlockOSThread()
	var r Registry
	for range len(allowed) + 1 {
		core := r.Claim()
		if got := ownCores(); !slices.Equal(got, []Core{core}) {
			t.Fatalf("it claimed core %d, and may run on %v", core, got)
		}
		r.Release(core)
		if got := ownCores(); !slices.Equal(got, allowed) {
			t.Fatalf("released, it may run on %v, want %v", got, allowed)
		}
	}
}

func TestEachCoreIsGivenOutOnce(t *testing.T) {
	needCores(t)
	var r Registry
	var claiming, running sync.WaitGroup
	got := make([]Core, len(allowed)+2)
	claiming.Add(len(got))
	for i := range got {
		running.Go(func() {
			got[i] = r.Claim()
			claiming.Done()
			claiming.Wait()
			r.Release(got[i])
		})
	}
	running.Wait()
	slices.Sort(got)
	if want := append([]Core{Any, Any}, allowed...); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
