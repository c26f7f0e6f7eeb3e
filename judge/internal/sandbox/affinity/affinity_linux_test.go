package affinity

import (
	"runtime"
	"slices"
	"testing"
)

func TestEnterBindsUntilLeave(t *testing.T) {
	runtime.LockOSThread() // so that the last check is of the same thread
	defer runtime.UnlockOSThread()
	one := Any.One()
	Enter(one)
	if got := setOf(readAllowed()...); got != one {
		t.Errorf("it entered core %s, and may run on %s", one, got)
	}
	Leave()
	if got := readAllowed(); !slices.Equal(got, allowed) {
		t.Errorf("having left, it may run on %v, want %v", got, allowed)
	}
}

func TestCoresAreSharedOnlyOnceAllAreClaimed(t *testing.T) {
	defer func(real []int) { allowed = real }(allowed)
	allowed = []int{0, 1, 2, 3, 8, 9}
	var r Registry
	a, b, c := r.Claim(2), r.Claim(3), r.Claim(1)
	if got := slices.Concat(a.cores(), b.cores(), c.cores()); setOf(got...) != setOf(allowed...) || a.Overlaps(b) {
		t.Errorf("got %s, %s and %s", a, b, c)
	}
	r.Release(b)
	if again := r.Claim(3); again != b {
		t.Errorf("got %s, though only %s were free", again, b)
	}
	if d, e := r.Claim(3), r.Claim(3); d.Overlaps(e) || !d.Overlaps(Any) {
		t.Errorf("the second claims are %s and %s", d, e)
	}
}
