#include "go_asm.h"
#include "textflag.h"

#define SYS_clone 220
#define SYS_exit_group 94
#define VM_VFORK_SIGCHLD 0x4111

// func run(first *call) int
// The child shares the parent's stack, so it uses registers alone.
TEXT ·run(SB), NOSPLIT|NOFRAME, $0-16
	MOVD first+0(FP), R9
	MOVD $VM_VFORK_SIGCHLD, R0
	MOVD ZR, R1
	MOVD ZR, R2
	MOVD ZR, R3
	MOVD ZR, R4
	MOVD $SYS_clone, R8
	SVC
	CBZ  R0, child
	MOVD R0, ret+8(FP)
	RET

child:
	MOVD call_number(R9), R8
	MOVD call_args+0(R9), R0
	MOVD call_args+8(R9), R1
	MOVD call_args+16(R9), R2
	MOVD call_args+24(R9), R3
	MOVD call_args+32(R9), R4
	MOVD call_args+40(R9), R5
	SVC
	MOVD call_result(R9), R10
	MOVW R0, (R10)
	ADD  $call__size, R9
	TBZ  $63, R0, child

failed:
	MOVD $127, R0
	MOVD $SYS_exit_group, R8
	SVC
	B    failed
