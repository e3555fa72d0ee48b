//go:build !purego

// NEON twins of the kernels in kernel.go. A Vector is 64 bytes: four registers
// in a row, which the comments and macros name by the first.

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks most of NEON's arithmetic on floats, so these are the
// encodings, for four lanes of 32 bits. Each gives register d from n and m.
#define FADD  0x4e20d400 // n + m
#define FSUB  0x4ea0d400 // n - m
#define FMUL  0x6e20dc00 // n * m
#define FDIV  0x6e20fc00 // n / m
#define FMLA  0x4e20cc00 // d + n*m
#define FMLS  0x4ea0cc00 // d - n*m
#define FMIN  0x4ea0f400
#define FMAX  0x4e20f400
#define FADDP 0x6e20d400 // the sums of neighbouring lanes of n, then of m
#define ISUB  0x6ea08400 // n - m, as integers
#define BOR   0x4ea01c00 // n | m
#define BXOR  0x6e201c00 // n ^ m
#define FNEG  0x6ea0f800 // -n; m must be 0
#define HALVE 0x6f3f0400 // n >> 1, as an integer; m must be 0

// ONE works on single registers, given by number. VV works on Vectors. In VK
// and KV, one operand is a single register that has a number in every lane.
#define ONE(op, d, n, m) WORD $(op | (m)<<16 | (n)<<5 | (d))
#define VV(op, d, n, m) ONE(op, d, n, m); ONE(op, d+1, n+1, m+1); ONE(op, d+2, n+2, m+2); ONE(op, d+3, n+3, m+3)
#define VK(op, d, n, m) ONE(op, d, n, m); ONE(op, d+1, n+1, m); ONE(op, d+2, n+2, m); ONE(op, d+3, n+3, m)
#define KV(op, d, n, m) ONE(op, d, n, m); ONE(op, d+1, n, m+1); ONE(op, d+2, n, m+2); ONE(op, d+3, n, m+3)
#define CLEAR(d) VV(BXOR, d, d, d)

// MULADD sets register d to n*m + k.
#define MULADD(d, n, m, k) ONE(BOR, d, k, k); ONE(FMLA, d, n, m)

#define AT0  [V0.S4, V1.S4, V2.S4, V3.S4]
#define AT4  [V4.S4, V5.S4, V6.S4, V7.S4]
#define AT8  [V8.S4, V9.S4, V10.S4, V11.S4]
#define AT12 [V12.S4, V13.S4, V14.S4, V15.S4]
#define AT16 [V16.S4, V17.S4, V18.S4, V19.S4]
#define AT24 [V24.S4, V25.S4, V26.S4, V27.S4]
#define AT28 [V28.S4, V29.S4, V30.S4, V31.S4]

DATA tanhConstants<>+0(SB)/4, $4.97
DATA tanhConstants<>+4(SB)/4, $-4.97
DATA tanhConstants<>+8(SB)/4, $378.0
DATA tanhConstants<>+12(SB)/4, $17325.0
DATA tanhConstants<>+16(SB)/4, $135135.0
DATA tanhConstants<>+20(SB)/4, $28.0
DATA tanhConstants<>+24(SB)/4, $3150.0
DATA tanhConstants<>+28(SB)/4, $62370.0
GLOBL tanhConstants<>(SB), RODATA|NOPTR, $32

// TANH_CONSTANTS fills V24 to V31, in the order above.
#define TANH_CONSTANTS \
	MOVD $tanhConstants<>(SB), R12 \
	VLD4R.P 16(R12), AT24 \
	VLD4R (R12), AT28

// TANH replaces register x, and overwrites V4 to V6.
#define TANH(x) \
	ONE(FMIN, x, x, 24) \
	ONE(FMAX, x, x, 25) \
	ONE(FMUL, 4, x, x) \
	ONE(FADD, 5, 4, 26) \
	MULADD(6, 5, 4, 27) \
	MULADD(5, 6, 4, 28) \
	ONE(FMUL, x, x, 5) \
	MULADD(5, 4, 29, 30) \
	MULADD(6, 5, 4, 31) \
	MULADD(5, 6, 4, 28) \
	ONE(FDIV, x, x, 5)

// START_LOOKUP reads the lookup at R3. Its columns run from R7 to R8.
#define START_LOOKUP \
	MOVD lookup_bins(R3), R5 \
	MOVD lookup_width(R3), R6 \
	LDP lookup_columns(R3), (R7, R8) \
	ADD R8<<2, R7, R8 \
	MOVD lookup_slots(R3), R3

// START_ROW takes the next row from R1, points R9 at its bins, and starts R10
// and R11 at the first column and its slots. It compares R10 with its end.
#define START_ROW \
	MOVW.P 4(R1), R9 \
	MADD R6, R5, R9, R9 \
	MOVD R7, R10 \
	MOVD R3, R11 \
	CMP R8, R10

// NEXT_SLOT points R12 at the vector of the next column's bin, among those at
// R4. It compares R10 with its end.
#define NEXT_SLOT \
	MOVWU.P 4(R10), R12 \
	MOVBU (R9)(R12), R12 \
	MOVWU (R11)(R12<<2), R12 \
	ADD R12<<6, R4, R12 \
	ADD $1024, R11 \
	CMP R8, R10

// func accumulateNEON(sums []Vector, rows []int32, in *lookup, table []Vector)
TEXT ·accumulateNEON(SB), NOSPLIT, $0-80
	MOVD sums_base+0(FP), R0
	MOVD rows_base+24(FP), R1
	MOVD rows_len+32(FP), R2
	MOVD in+48(FP), R3
	MOVD table_base+56(FP), R4
	START_LOOKUP
	CBZ R2, done
row:
	VLD1 (R4), AT0
	VLD1 (R0), AT4
	VV(FADD, 0, 0, 4)
	START_ROW
	BEQ summed
column:
	NEXT_SLOT
	VLD1 (R12), AT4
	VV(FADD, 0, 0, 4)
	BNE column
summed:
	VST1.P AT0, 64(R0)
	SUBS $1, R2
	BNE row
done:
	RET

// func activateNEON(hidden []Vector)
TEXT ·activateNEON(SB), NOSPLIT, $0-24
	MOVD hidden_base+0(FP), R1
	MOVD hidden_len+8(FP), R0
	CBZ R0, done
	ADD R0<<6, R1, R0
	TANH_CONSTANTS
squash:
	VLD1 (R1), AT0
	TANH(0)
	TANH(1)
	TANH(2)
	TANH(3)
	VST1.P AT0, 64(R1)
	CMP R0, R1
	BNE squash
done:
	RET

// PRODUCTS leaves in register d four numbers that sum to the next row's dot product.
#define PRODUCTS(d) \
	VLD1.P 64(R2), AT8 \
	ONE(FMUL, d, 8, 16) \
	ONE(FMLA, d, 9, 17) \
	ONE(FMLA, d, 10, 18) \
	ONE(FMLA, d, 11, 19)

// func outputNEON(out []float32, hidden []Vector, links *Vector, bias float32)
TEXT ·outputNEON(SB), NOSPLIT, $0-60
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD hidden_base+24(FP), R2
	MOVD links+48(FP), R3
	VLD1 (R3), AT16
	FMOVS bias+56(FP), F20
	VDUP V20.S[0], V20.S4
	FMOVS $0.5, F21
	VDUP V21.S[0], V21.S4
	TANH_CONSTANTS
	CBZ R1, done
four:
	PRODUCTS(0)
	PRODUCTS(1)
	PRODUCTS(2)
	PRODUCTS(3)
	ONE(FADDP, 0, 0, 1)
	ONE(FADDP, 2, 2, 3)
	ONE(FADDP, 0, 0, 2)
	ONE(FADD, 0, 0, 20)
	ONE(FMUL, 0, 0, 21)
	TANH(0)
	MULADD(1, 0, 21, 21)
	VST1.P [V1.S4], 16(R0)
	SUBS $4, R1
	BGT four
done:
	RET

// func backOutputNEON(back, hidden []Vector, out []float32, labels []int32, class int32, links, gradient *Vector) float32
TEXT ·backOutputNEON(SB), NOSPLIT, $0-124
	MOVD back_base+0(FP), R0
	MOVD hidden_base+24(FP), R1
	MOVD out_base+48(FP), R2
	MOVD out_len+56(FP), R3
	MOVD labels_base+72(FP), R4
	MOVW class+96(FP), R5
	VDUP R5, V20.S4
	FMOVS $1.0, F21
	VDUP V21.S[0], V21.S4
	MOVD links+104(FP), R5
	VLD1 (R5), AT16
	CLEAR(8) // the links' gradient
	ONE(BXOR, 22, 22, 22) // the bias's
	CBZ R3, done
row:
	VLD1R.P 4(R2), [V12.S4]
	VLD1R.P 4(R4), [V13.S4]
	VCMEQ V20.S4, V13.S4, V13.S4
	VAND V21.B16, V13.B16, V13.B16
	ONE(FSUB, 12, 12, 13) // the miss
	ONE(FADD, 22, 22, 12)
	VLD1.P 64(R1), AT4
	VK(FMLA, 8, 4, 12)
	VLD1 (R0), AT0
	VK(FMLA, 0, 16, 12)
	VST1.P AT0, 64(R0)
	SUBS $1, R3
	BNE row
done:
	MOVD gradient+112(FP), R5
	VST1 AT8, (R5)
	FMOVS F22, ret+120(FP)
	RET

// func scatterNEON(sums []Vector, rows []int32, in *lookup, back, hidden []Vector)
TEXT ·scatterNEON(SB), NOSPLIT, $0-104
	MOVD sums_base+0(FP), R4
	MOVD rows_base+24(FP), R1
	MOVD rows_len+32(FP), R2
	MOVD in+48(FP), R3
	MOVD back_base+56(FP), R0
	MOVD hidden_base+80(FP), R13
	START_LOOKUP
	CLEAR(16)
	VLD1 (R4), AT8 // the bias's sum, which no bin shares
	CBZ R2, done
row:
	VLD1 (R0), AT0
	VST1.P AT16, 64(R0)
	VLD1.P 64(R13), AT4
	VV(FMUL, 4, 4, 4)
	VV(FMLS, 0, 0, 4) // the delta
	VV(FADD, 8, 8, 0)
	START_ROW
	BEQ added
column:
	NEXT_SLOT
	VLD1 (R12), AT4
	VV(FADD, 4, 4, 0)
	VST1 AT4, (R12)
	BNE column
added:
	SUBS $1, R2
	BNE row
	VST1 AT8, (R4)
done:
	RET

// START_RUN takes the next run from R3. R5 gets its length and V22 its carry.
// R6, R7 and R8 point at its first place in the slices at R0, R1 and R2.
#define START_RUN \
	MOVWU run_first(R3), R8 \
	MOVWU run_count(R3), R5 \
	FMOVS run_carry(R3), F22 \
	VDUP V22.S[0], V22.S4 \
	ADD $run__size, R3 \
	ADD R8<<6, R0, R6 \
	ADD R8<<6, R1, R7 \
	ADD R8<<3, R2, R8

// An input's mean and ramp go to V20 and V21.
#define INPUT [V20.S4, V21.S4]

// func gatherNEON(gradient, sums []Vector, inputs []input, runs []run)
TEXT ·gatherNEON(SB), NOSPLIT, $0-96
	MOVD gradient_base+0(FP), R0
	MOVD sums_base+24(FP), R1
	MOVD inputs_base+48(FP), R2
	MOVD runs_base+72(FP), R3
	MOVD runs_len+80(FP), R4
	CLEAR(16)
	CBZ R4, done
nextRun:
	START_RUN
	CLEAR(4) // the total
	CLEAR(8) // the slope
	CLEAR(12) // the suffix
	MOVD R6, R9
	ADD R5<<6, R6, R6
total:
	VLD1.P 64(R7), AT0
	VLD2R.P 8(R8), INPUT
	VV(FADD, 4, 4, 0)
	VK(FMLA, 8, 0, 21)
	SUBS $1, R5
	BNE total
suffix:
	SUB $64, R6
	SUB $64, R7
	SUB $input__size, R8
	VLD1 (R7), AT0
	VST1 AT16, (R7)
	VLD2R (R8), INPUT
	VK(FMLA, 0, 12, 22)
	VV(BOR, 12, 0, 0)
	VK(FMLS, 0, 4, 20)
	VST1 AT0, (R6)
	CMP R9, R6
	BNE suffix
	VV(FADD, 0, 0, 8)
	VST1 AT0, (R6)
	SUBS $1, R4
	BNE nextRun
done:
	RET

// func spreadNEON(table, weights []Vector, inputs []input, runs []run)
TEXT ·spreadNEON(SB), NOSPLIT, $0-96
	MOVD table_base+0(FP), R0
	MOVD weights_base+24(FP), R1
	MOVD inputs_base+48(FP), R2
	MOVD runs_base+72(FP), R3
	MOVD runs_len+80(FP), R4
	CBZ R4, done
nextRun:
	START_RUN
	CLEAR(4) // the centre
	VLD1 (R7), AT8 // the run's first vector
	CLEAR(12) // the prefix
	MOVD R7, R9
	MOVD R8, R10
centre:
	VLD1.P 64(R9), AT0
	VLD2R.P 8(R10), INPUT
	VK(FMLA, 4, 0, 20)
	SUBS $1, R5
	BNE centre
prefix:
	VLD1.P 64(R7), AT0
	VLD2R.P 8(R8), INPUT
	VK(FMLA, 0, 12, 22)
	VV(BOR, 12, 0, 0)
	VV(FSUB, 0, 0, 4)
	VK(FMLA, 0, 8, 21)
	VST1.P AT0, 64(R6)
	CMP R9, R7
	BNE prefix
	SUBS $1, R4
	BNE nextRun
done:
	RET

DATA adamConstants<>+0(SB)/4, $1.0
DATA adamConstants<>+4(SB)/4, $1e-9 // nudge
DATA adamConstants<>+8(SB)/4, $1e-6 // minPower
DATA adamConstants<>+12(SB)/4, $0x5f3759df // for inverseRoot
GLOBL adamConstants<>(SB), RODATA|NOPTR, $16

// func adamNEON(weights, gradient []Vector, moments [][2]Vector, pace []Vector, penalties []penalty, step *adamStep)
TEXT ·adamNEON(SB), NOSPLIT, $0-128
	MOVD weights_base+0(FP), R0
	MOVD weights_len+8(FP), R1
	MOVD gradient_base+24(FP), R2
	MOVD moments_base+48(FP), R3
	MOVD pace_base+72(FP), R4
	MOVD penalties_base+96(FP), R5
	MOVD step+120(FP), R6
	VLD4R (R6), AT24 // rate, scale, meanPull, powerPull
	MOVD $adamConstants<>(SB), R6
	VLD4R (R6), AT28
	FMOVS $10.0, F23
	VDUP V23.S[0], V23.S4 // beta
	CBZ R1, done
vector:
	VLD3R.P 12(R5), [V20.S4, V21.S4, V22.S4] // absolute, square, bounded
	ONE(FMUL, 22, 22, 23)
	VLD1 (R0), AT0

	// V16 becomes the gradient, with that of the smooth penalties.
	VV(FMUL, 16, 0, 0)
	VK(FMUL, 16, 16, 23)
	VK(FADD, 16, 16, 28)
	VV(FMUL, 16, 16, 16)
	KV(FDIV, 16, 22, 16)
	VK(FADD, 16, 16, 21)
	VV(FMUL, 16, 16, 0)
	VV(FADD, 16, 16, 16)
	VK(FADD, 16, 16, 29)
	VLD1.P 64(R2), AT4
	VK(FMLA, 16, 4, 25)

	// V8 is the running mean, and V12 the running mean square.
	VLD1 (R3), AT8
	VV(FSUB, 4, 16, 8)
	VK(FMLA, 8, 4, 26)
	VST1.P AT8, 64(R3)
	VLD1 (R3), AT12
	VV(FMUL, 16, 16, 16)
	VV(FSUB, 16, 16, 12)
	VK(FMLA, 12, 16, 27)
	VST1.P AT12, 64(R3)

	// V16 becomes each weight's rate.
	VK(FADD, 16, 12, 30)
	VK(HALVE, 16, 16, 0)
	KV(ISUB, 16, 31, 16)
	VLD1.P 64(R4), AT4
	VK(FMUL, 4, 4, 24)
	VV(FMUL, 16, 16, 4)
	VV(FMLS, 0, 16, 8)

	// Shrink towards zero.
	VK(FMUL, 16, 16, 20)
	VV(FMIN, 4, 0, 16)
	VK(FNEG, 16, 16, 0)
	VV(FMAX, 4, 4, 16)
	VV(FSUB, 0, 0, 4)
	VST1.P AT0, 64(R0)
	SUBS $1, R1
	BNE vector
done:
	RET
