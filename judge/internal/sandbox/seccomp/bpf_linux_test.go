package seccomp

import (
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

// evaluate runs code as the kernel would, on a call with these low halves of arguments.
func evaluate(t *testing.T, code verdict, arch, number uint32, args ...uint32) uint32 {
	t.Helper()
	data := map[uint32]uint32{0: number, 4: arch}
	for i, arg := range args {
		data[uint32(16+8*i)] = arg
	}
	var loaded uint32
	for at := 0; at < len(code); at++ {
		op := code[at]
		jump := map[bool]int{true: int(op.Jt), false: int(op.Jf)}
		switch op.Code {
		case unix.BPF_RET | unix.BPF_K:
			return op.K
		case unix.BPF_LD | unix.BPF_W | unix.BPF_ABS:
			loaded = data[op.K]
		case unix.BPF_ALU | unix.BPF_AND:
			loaded &= op.K
		case unix.BPF_JMP | unix.BPF_JA:
			at += int(op.K)
		case unix.BPF_JMP | unix.BPF_JEQ:
			at += jump[loaded == op.K]
		case unix.BPF_JMP | unix.BPF_JGE:
			at += jump[loaded >= op.K]
		case unix.BPF_JMP | unix.BPF_JSET:
			at += jump[loaded&op.K != 0]
		default:
			t.Fatalf("unknown instruction %+v", op)
		}
	}
	t.Fatal("the code ran off its end")
	return 0
}

func TestConditionsAtAnyLength(t *testing.T) {
	for _, length := range []int{1, 2, 254, 255, 256, 257, 600} {
		// Only a jump to its very start gives 1.
		then := slices.Concat(returning(1), slices.Repeat(returning(9), length-1))
		otherwise := returning(0)
		for arg := range uint32(16) {
			for name, c := range map[string]struct {
				code  verdict
				holds bool
			}{
				"in none":  {ifArgIn(2, nil, then, otherwise), false},
				"in one":   {ifArgIn(2, []uint32{3}, then, otherwise), arg == 3},
				"in three": {ifArgIn(2, []uint32{3, 9, 4}, then, otherwise), arg == 3 || arg == 9 || arg == 4},
				"has":      {ifArgHas(2, 6, then, otherwise), arg&6 != 0},
				"masked":   {ifArgMasked(2, 6, 2, then, otherwise), arg&6 == 2},
			} {
				if got := evaluate(t, c.code, auditArch, 0, 3, 3, arg); got > 1 || (got == 1) != c.holds {
					t.Errorf("%s, over %d instructions: %d gives %d", name, length, arg, got)
				}
			}
		}
	}
}

func TestSharingReturnsChangesNoVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var grow func(depth int) verdict
	grow = func(depth int) verdict {
		switch arg := random.Uint32N(6); {
		case depth == 0 || random.IntN(8) == 0:
			return returning(random.Uint32N(1 + random.Uint32N(60)))
		case random.IntN(2) == 0:
			return ifArgIn(arg, []uint32{random.Uint32N(4), random.Uint32N(4)}, grow(depth-1), grow(depth-1))
		default:
			return ifArgHas(arg, 1+random.Uint32N(2), grow(depth-1), grow(depth-1))
		}
	}
	for range 50 {
		code := grow(9)
		shared := shareReturns(code)
		if len(code) > 100 && len(shared) >= len(code) {
			t.Fatalf("none of %d instructions went", len(code))
		}
		for range 200 {
			var args [6]uint32
			for i := range args {
				args[i] = random.Uint32N(4)
			}
			if got, want := evaluate(t, shared, 0, 0, args[:]...), evaluate(t, code, 0, 0, args[:]...); got != want {
				t.Fatalf("%v gives %d, want %d", args, got, want)
			}
		}
	}
}

func TestAJumpTooLongIsRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("300 values were accepted")
		}
	}()
	ifArgIn(0, make([]uint32, 300), allow(), pretend())
}

func TestATableCompilesToItself(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		calls, want := table{}, map[uint32]uint32{}
		for range 1 + random.IntN(400) {
			number, action := random.Uint32N(500), 1+random.Uint32N(3)
			calls[number], want[number] = returning(action), action
		}
		code := calls.compile(returning(0))
		for number := range uint32(510) {
			if got := evaluate(t, code, auditArch, number); got != want[number] {
				t.Fatalf("call %d gives %d, want %d", number, got, want[number])
			}
		}
		const x32 = 1 << 30
		if evaluate(t, code, auditArch, x32) != 0 || evaluate(t, code, unix.AUDIT_ARCH_I386, 0) != unix.SECCOMP_RET_KILL_PROCESS {
			t.Fatal("a 32-bit call was taken for a native one")
		}
	}
}
