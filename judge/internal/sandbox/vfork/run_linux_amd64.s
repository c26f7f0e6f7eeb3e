#include "go_asm.h"
#include "textflag.h"

#define SYS_clone 56
#define SYS_exit_group 231
#define VM_VFORK_SIGCHLD 0x4111

// func run(first *call) int
// The child shares the parent's stack, so it uses registers alone.
TEXT ·run(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ  first+0(FP), R12
	MOVQ  $VM_VFORK_SIGCHLD, DI
	XORL  SI, SI
	XORL  DX, DX
	XORL  R10, R10
	XORL  R8, R8
	MOVQ  $SYS_clone, AX
	SYSCALL
	TESTQ AX, AX
	JEQ   child
	MOVQ  AX, ret+8(FP)
	RET

child:
	MOVQ  call_number(R12), AX
	MOVQ  call_args+0(R12), DI
	MOVQ  call_args+8(R12), SI
	MOVQ  call_args+16(R12), DX
	MOVQ  call_args+24(R12), R10
	MOVQ  call_args+32(R12), R8
	MOVQ  call_args+40(R12), R9
	SYSCALL
	MOVQ  call_result(R12), BX
	MOVL  AX, (BX)
	ADDQ  $call__size, R12
	TESTQ AX, AX
	JPL   child

failed:
	MOVQ $127, DI
	MOVQ $SYS_exit_group, AX
	SYSCALL
	JMP  failed
