package seccomp

import (
	"maps"
	"math"
	"slices"

	"golang.org/x/sys/unix"
)

// A verdict is BPF code that ends in a return on every path.
type verdict []unix.SockFilter

// Offsets in struct seccomp_data.
const (
	numberOffset = 0
	archOffset   = 4
	argsOffset   = 16
)

func returning(action uint32) verdict { return verdict{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func allow() verdict                { return returning(unix.SECCOMP_RET_ALLOW) }
func fail(errno unix.Errno) verdict { return returning(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// pretend reports success and does nothing.
func pretend() verdict { return fail(0) }

func load(offset uint32) verdict {
	return verdict{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

// loadArg loads the low half of an argument, which is all that the kernel reads
// of the descriptors, pids, commands and flags that are tested here.
func loadArg(index uint32) verdict { return load(argsOffset + 8*index) }

// branch compares the loaded value with k.
func branch(test uint16, k uint32, then, otherwise verdict) verdict {
	code := unix.BPF_JMP | test | unix.BPF_K
	if len(then) <= 255 {
		return slices.Concat(verdict{{Code: code, K: k, Jf: uint8(len(then))}}, then, otherwise)
	}
	return slices.Concat(verdict{{Code: code, K: k, Jt: 1}, {Code: unix.BPF_JMP | unix.BPF_JA, K: uint32(len(then))}}, then, otherwise)
}

// ifArgIn tests whether an argument is one of a few values.
func ifArgIn(index uint32, values []uint32, then, otherwise verdict) verdict {
	if len(values) == 0 {
		return otherwise
	}
	// The last test is a branch, and the others jump over it to then.
	last := len(values) - 1
	tail := branch(unix.BPF_JEQ, values[last], then, otherwise)
	toThen := len(tail) - len(then) - len(otherwise)
	code := loadArg(index)
	for i, value := range values[:last] {
		jump := last - 1 - i + toThen
		if jump > math.MaxUint8 {
			panic("seccomp: too many values for one jump")
		}
		code = append(code, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(jump)})
	}
	return slices.Concat(code, tail)
}

// ifArgHas tests whether an argument has any of some bits.
func ifArgHas(index, bits uint32, then, otherwise verdict) verdict {
	return slices.Concat(loadArg(index), branch(unix.BPF_JSET, bits, then, otherwise))
}

// ifArgMasked tests whether the bits of an argument under mask are value.
func ifArgMasked(index, mask, value uint32, then, otherwise verdict) verdict {
	and := verdict{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask}}
	return slices.Concat(loadArg(index), and, branch(unix.BPF_JEQ, value, then, otherwise))
}

// A table holds the verdicts by system call.
type table map[uint32]verdict

func (t table) set(v verdict, numbers ...uint32) {
	for _, number := range numbers {
		t[number] = v
	}
}

// A span is a run of system calls with one verdict.
type span struct {
	first   uint32
	verdict verdict
}

// compile returns a binary search over the table. The kernel compiles a filter
// anew for each process, so its length is part of the cost of every start.
func (t table) compile(otherwise verdict) []unix.SockFilter {
	var spans []span
	for number := range slices.Max(slices.Collect(maps.Keys(t))) + 2 {
		v, listed := t[number]
		if !listed {
			v = otherwise
		}
		if len(spans) == 0 || !slices.Equal(v, spans[len(spans)-1].verdict) {
			spans = append(spans, span{number, v})
		}
	}
	// The 32-bit entry points number their calls differently.
	native := slices.Concat(load(numberOffset), search(spans))
	return shareReturns(slices.Concat(load(archOffset), branch(unix.BPF_JEQ, auditArch, native, returning(unix.SECCOMP_RET_KILL_PROCESS))))
}

// shareReturns drops each return for which an equal one, further on, is in reach
// of its test. Nearly half of the code is returns.
func shareReturns(code verdict) verdict {
	// The result is built from its end. The place of an instruction is its index there.
	var reversed verdict
	places, returns := make([]int, len(code)), map[unix.SockFilter]int{}
	// tests holds the first test that leads to each instruction.
	tests := map[int]int{}
	for at, op := range slices.Backward(code) {
		if isTest(op) {
			tests[at+1+int(op.Jt)], tests[at+1+int(op.Jf)] = at, at
		}
	}
	for at, op := range slices.Backward(code) {
		here := len(reversed)
		jump := func(over int) int { return here - 1 - places[at+1+over] }
		switch {
		case op.Code == unix.BPF_RET|unix.BPF_K:
			test, tested := tests[at]
			if place, seen := returns[op]; seen && tested && here-place+at-test <= math.MaxUint8 {
				places[at] = place
				continue
			}
			returns[op] = here
		case isTest(op):
			op.Jt, op.Jf = uint8(jump(int(op.Jt))), uint8(jump(int(op.Jf)))
		case op.Code == unix.BPF_JMP|unix.BPF_JA:
			op.K = uint32(jump(int(op.K)))
		}
		places[at], reversed = here, append(reversed, op)
	}
	slices.Reverse(reversed)
	return reversed
}

func isTest(op unix.SockFilter) bool {
	return slices.Contains([]uint16{unix.BPF_JEQ, unix.BPF_JGE, unix.BPF_JSET}, op.Code^unix.BPF_JMP)
}

func search(spans []span) verdict {
	if len(spans) == 1 {
		return spans[0].verdict
	}
	half := len(spans) / 2
	return branch(unix.BPF_JGE, spans[half].first, search(spans[half:]), search(spans[:half]))
}
