//go:build !purego

// AVX2 twins of the kernels in kernel.go. A Vector is 64 bytes: two registers.

#include "go_asm.h"
#include "textflag.h"

#define CONSTANT(name, value) \
	DATA name<>(SB)/4, value \
	GLOBL name<>(SB), RODATA|NOPTR, $4

CONSTANT(half, $0.5)
CONSTANT(one, $1.0)
CONSTANT(beta, $10.0)
CONSTANT(limit, $4.97)
CONSTANT(minusLimit, $-4.97)
CONSTANT(c28, $28.0)
CONSTANT(c378, $378.0)
CONSTANT(c3150, $3150.0)
CONSTANT(c17325, $17325.0)
CONSTANT(c62370, $62370.0)
CONSTANT(c135135, $135135.0)
CONSTANT(nudge, $1e-9)
CONSTANT(minPower, $1e-6)
CONSTANT(rootMagic, $0x5f3759df)

#define TANH_CONSTANTS \
	VBROADCASTSS limit<>(SB), Y8 \
	VBROADCASTSS minusLimit<>(SB), Y9 \
	VBROADCASTSS c378<>(SB), Y10 \
	VBROADCASTSS c17325<>(SB), Y11 \
	VBROADCASTSS c135135<>(SB), Y12 \
	VBROADCASTSS c28<>(SB), Y13 \
	VBROADCASTSS c3150<>(SB), Y14 \
	VBROADCASTSS c62370<>(SB), Y15

// TANH replaces x, and overwrites Y2 to Y4.
#define TANH(x) \
	VMINPS Y8, x, x \
	VMAXPS Y9, x, x \
	VMULPS x, x, Y2 \
	VADDPS Y10, Y2, Y3 \
	VFMADD213PS Y11, Y2, Y3 \
	VFMADD213PS Y12, Y2, Y3 \
	VMOVAPS Y13, Y4 \
	VFMADD213PS Y14, Y2, Y4 \
	VFMADD213PS Y15, Y2, Y4 \
	VFMADD213PS Y12, Y2, Y4 \
	VMULPS Y3, x, x \
	VDIVPS Y4, x, x

// START_ROW points R12 at the bins of the row at (SI), and starts the walk
// over the columns of the lookup at R8.
#define START_ROW \
	MOVLQSX (SI), R12 \
	IMULQ lookup_width(R8), R12 \
	ADDQ lookup_bins(R8), R12 \
	MOVQ lookup_slots(R8), R11 \
	XORQ BX, BX

// NEXT_SLOT puts in AX the byte offset of the vector for the next column's bin.
#define NEXT_SLOT \
	MOVL (R9)(BX*4), AX \
	MOVBLZX (R12)(AX*1), AX \
	MOVL (R11)(AX*4), AX \
	SHLQ $6, AX \
	ADDQ $1024, R11 \
	INCQ BX

// func accumulateAVX2(sums []Vector, rows []int32, in *lookup, table []Vector)
TEXT ·accumulateAVX2(SB), NOSPLIT, $0-80
	MOVQ sums_base+0(FP), DI
	MOVQ rows_base+24(FP), SI
	MOVQ rows_len+32(FP), CX
	MOVQ in+48(FP), R8
	MOVQ table_base+56(FP), DX
	MOVQ lookup_columns(R8), R9
	MOVQ (lookup_columns+8)(R8), R10
	TESTQ CX, CX
	JZ done
row:
	START_ROW
	VMOVUPS (DX), Y0
	VMOVUPS 32(DX), Y1
	VADDPS (DI), Y0, Y0
	VADDPS 32(DI), Y1, Y1
	TESTQ R10, R10
	JZ summed
column:
	NEXT_SLOT
	VADDPS (DX)(AX*1), Y0, Y0
	VADDPS 32(DX)(AX*1), Y1, Y1
	CMPQ BX, R10
	JLT column
summed:
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	ADDQ $64, DI
	ADDQ $4, SI
	DECQ CX
	JNZ row
done:
	VZEROUPPER
	RET

// func activateAVX2(hidden []Vector)
TEXT ·activateAVX2(SB), NOSPLIT, $0-24
	MOVQ hidden_base+0(FP), SI
	MOVQ hidden_len+8(FP), DI
	SHLQ $6, DI
	JZ done
	ADDQ SI, DI
	TANH_CONSTANTS
squash:
	VMOVUPS (SI), Y0
	TANH(Y0)
	VMOVUPS Y0, (SI)
	ADDQ $32, SI
	CMPQ SI, DI
	JCS squash
done:
	VZEROUPPER
	RET

// PRODUCTS leaves in y eight numbers that sum to a row's dot product.
#define PRODUCTS(row, y) \
	VMULPS (64*row)(SI), Y6, y \
	VFMADD231PS (64*row+32)(SI), Y7, y

// func outputAVX2(out []float32, hidden []Vector, links *Vector, bias float32)
TEXT ·outputAVX2(SB), NOSPLIT, $0-60
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ hidden_base+24(FP), SI
	MOVQ links+48(FP), AX
	VMOVUPS (AX), Y6
	VMOVUPS 32(AX), Y7
	VBROADCASTSS half<>(SB), Y5
	TANH_CONSTANTS
	TESTQ CX, CX
	JZ done
eight:
	PRODUCTS(0, Y0)
	PRODUCTS(1, Y1)
	PRODUCTS(2, Y2)
	PRODUCTS(3, Y3)
	VHADDPS Y1, Y0, Y0
	VHADDPS Y3, Y2, Y2
	VHADDPS Y2, Y0, Y0
	PRODUCTS(4, Y1)
	PRODUCTS(5, Y2)
	PRODUCTS(6, Y3)
	PRODUCTS(7, Y4)
	VHADDPS Y2, Y1, Y1
	VHADDPS Y4, Y3, Y3
	VHADDPS Y3, Y1, Y1
	VPERM2F128 $0x20, Y1, Y0, Y2
	VPERM2F128 $0x31, Y1, Y0, Y3
	VBROADCASTSS bias+56(FP), Y0
	VADDPS Y2, Y0, Y0
	VADDPS Y3, Y0, Y0
	VMULPS Y5, Y0, Y0
	TANH(Y0)
	VFMADD213PS Y5, Y5, Y0
	VMOVUPS Y0, (DI)
	ADDQ $512, SI
	ADDQ $32, DI
	SUBQ $8, CX
	JGT eight
done:
	VZEROUPPER
	RET

// func backOutputAVX2(back, hidden []Vector, out []float32, labels []int32, class int32, links, gradient *Vector) float32
TEXT ·backOutputAVX2(SB), NOSPLIT, $0-124
	MOVQ back_base+0(FP), DI
	MOVQ hidden_base+24(FP), SI
	MOVQ out_base+48(FP), R8
	MOVQ out_len+56(FP), CX
	MOVQ labels_base+72(FP), R9
	MOVL class+96(FP), AX
	VMOVD AX, X8
	VPBROADCASTD X8, Y8
	VBROADCASTSS one<>(SB), Y9
	MOVQ links+104(FP), AX
	VMOVUPS (AX), Y6
	VMOVUPS 32(AX), Y7
	VXORPS Y10, Y10, Y10
	VXORPS Y11, Y11, Y11
	VXORPS Y12, Y12, Y12
	XORQ BX, BX
	TESTQ CX, CX
	JZ done
row:
	VBROADCASTSS (R8)(BX*4), Y0
	VPBROADCASTD (R9)(BX*4), Y1
	VPCMPEQD Y8, Y1, Y1
	VANDPS Y9, Y1, Y1
	VSUBPS Y1, Y0, Y0
	VADDPS Y0, Y12, Y12
	VFMADD231PS (SI), Y0, Y10
	VFMADD231PS 32(SI), Y0, Y11
	VMOVAPS Y0, Y1
	VFMADD213PS (DI), Y6, Y0
	VFMADD213PS 32(DI), Y7, Y1
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	ADDQ $64, SI
	ADDQ $64, DI
	INCQ BX
	CMPQ BX, CX
	JLT row
done:
	MOVQ gradient+112(FP), AX
	VMOVUPS Y10, (AX)
	VMOVUPS Y11, 32(AX)
	VMOVSS X12, ret+120(FP)
	VZEROUPPER
	RET

#define ADD_DELTA_AT_AX \
	VADDPS (DX)(AX*1), Y0, Y2 \
	VADDPS 32(DX)(AX*1), Y1, Y3 \
	VMOVUPS Y2, (DX)(AX*1) \
	VMOVUPS Y3, 32(DX)(AX*1)

// func scatterAVX2(sums []Vector, rows []int32, in *lookup, back, hidden []Vector)
TEXT ·scatterAVX2(SB), NOSPLIT, $0-104
	MOVQ sums_base+0(FP), DX
	MOVQ rows_base+24(FP), SI
	MOVQ rows_len+32(FP), CX
	MOVQ in+48(FP), R8
	MOVQ back_base+56(FP), DI
	MOVQ hidden_base+80(FP), R13
	MOVQ lookup_columns(R8), R9
	MOVQ (lookup_columns+8)(R8), R10
	VBROADCASTSS one<>(SB), Y8
	VXORPS Y9, Y9, Y9
	TESTQ CX, CX
	JZ done
row:
	VMOVUPS (R13), Y0
	VMOVUPS 32(R13), Y1
	VFNMADD213PS Y8, Y0, Y0
	VFNMADD213PS Y8, Y1, Y1
	VMULPS (DI), Y0, Y0
	VMULPS 32(DI), Y1, Y1
	VMOVUPS Y9, (DI)
	VMOVUPS Y9, 32(DI)
	XORQ AX, AX
	ADD_DELTA_AT_AX
	START_ROW
	TESTQ R10, R10
	JZ added
column:
	NEXT_SLOT
	ADD_DELTA_AT_AX
	CMPQ BX, R10
	JLT column
added:
	ADDQ $64, DI
	ADDQ $64, R13
	ADDQ $4, SI
	DECQ CX
	JNZ row
done:
	VZEROUPPER
	RET

// START_RUN reads the run at R9. R10 and R11 get the byte offsets of its first
// vector and of its end, R12 the address of its first input, and Y8 its carry.
#define START_RUN \
	MOVL run_first(R9), R10 \
	MOVL run_count(R9), R11 \
	LEAQ (R8)(R10*input__size), R12 \
	ADDQ R10, R11 \
	SHLQ $6, R10 \
	SHLQ $6, R11 \
	VBROADCASTSS run_carry(R9), Y8 \
	VXORPS Y0, Y0, Y0 \
	VXORPS Y1, Y1, Y1 \
	VXORPS Y2, Y2, Y2 \
	VXORPS Y3, Y3, Y3 \
	MOVQ R10, AX

// func gatherAVX2(gradient, sums []Vector, inputs []input, runs []run)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-96
	MOVQ gradient_base+0(FP), DI
	MOVQ sums_base+24(FP), SI
	MOVQ inputs_base+48(FP), R8
	MOVQ runs_base+72(FP), R9
	MOVQ runs_len+80(FP), CX
	VXORPS Y9, Y9, Y9
	TESTQ CX, CX
	JZ done
nextRun:
	START_RUN
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7
total:
	VBROADCASTSS input_ramp(R12), Y4
	VFMADD231PS (SI)(AX*1), Y4, Y6
	VFMADD231PS 32(SI)(AX*1), Y4, Y7
	VADDPS (SI)(AX*1), Y0, Y0
	VADDPS 32(SI)(AX*1), Y1, Y1
	ADDQ $input__size, R12
	ADDQ $64, AX
	CMPQ AX, R11
	JLT total
suffix:
	SUBQ $64, AX
	SUBQ $input__size, R12
	VFMADD213PS (SI)(AX*1), Y8, Y2
	VFMADD213PS 32(SI)(AX*1), Y8, Y3
	VBROADCASTSS input_mean(R12), Y4
	VMOVAPS Y4, Y5
	VFNMADD213PS Y2, Y0, Y4
	VFNMADD213PS Y3, Y1, Y5
	VMOVUPS Y4, (DI)(AX*1)
	VMOVUPS Y5, 32(DI)(AX*1)
	VMOVUPS Y9, (SI)(AX*1)
	VMOVUPS Y9, 32(SI)(AX*1)
	CMPQ AX, R10
	JGT suffix
	VADDPS Y6, Y4, Y4
	VADDPS Y7, Y5, Y5
	VMOVUPS Y4, (DI)(AX*1)
	VMOVUPS Y5, 32(DI)(AX*1)
	ADDQ $run__size, R9
	DECQ CX
	JNZ nextRun
done:
	VZEROUPPER
	RET

// func spreadAVX2(table, weights []Vector, inputs []input, runs []run)
TEXT ·spreadAVX2(SB), NOSPLIT, $0-96
	MOVQ table_base+0(FP), DI
	MOVQ weights_base+24(FP), SI
	MOVQ inputs_base+48(FP), R8
	MOVQ runs_base+72(FP), R9
	MOVQ runs_len+80(FP), CX
	TESTQ CX, CX
	JZ done
nextRun:
	START_RUN
centre:
	VBROADCASTSS input_mean(R12), Y4
	VFMADD231PS (SI)(AX*1), Y4, Y0
	VFMADD231PS 32(SI)(AX*1), Y4, Y1
	ADDQ $input__size, R12
	ADDQ $64, AX
	CMPQ AX, R11
	JLT centre
	VMOVUPS (SI)(R10*1), Y6
	VMOVUPS 32(SI)(R10*1), Y7
	MOVL run_first(R9), AX
	LEAQ (R8)(AX*input__size), R12
prefix:
	VFMADD213PS (SI)(R10*1), Y8, Y2
	VFMADD213PS 32(SI)(R10*1), Y8, Y3
	VSUBPS Y0, Y2, Y4
	VSUBPS Y1, Y3, Y5
	VBROADCASTSS input_ramp(R12), Y9
	VFMADD231PS Y6, Y9, Y4
	VFMADD231PS Y7, Y9, Y5
	ADDQ $input__size, R12
	VMOVUPS Y4, (DI)(R10*1)
	VMOVUPS Y5, 32(DI)(R10*1)
	ADDQ $64, R10
	CMPQ R10, R11
	JLT prefix
	ADDQ $run__size, R9
	DECQ CX
	JNZ nextRun
done:
	VZEROUPPER
	RET

// ADAM steps the eight weights at an offset into a vector. Y0 is the weights,
// Y1 the gradient, Y2 the mean, and Y3 the power and then the rate.
#define ADAM(at) \
	VMOVUPS at(DI), Y0 \
	VMULPS Y0, Y12, Y2 \
	VFMADD213PS Y13, Y0, Y2 \
	VMULPS Y2, Y2, Y2 \
	VDIVPS Y2, Y6, Y2 \
	VADDPS Y5, Y2, Y2 \
	VBROADCASTSS nudge<>(SB), Y1 \
	VFMADD231PS at(SI), Y9, Y1 \
	VADDPS Y0, Y0, Y3 \
	VFMADD231PS Y3, Y2, Y1 \
	VSUBPS at(R8), Y1, Y2 \
	VFMADD213PS at(R8), Y10, Y2 \
	VMOVUPS Y2, at(R8) \
	VFMSUB213PS (64+at)(R8), Y1, Y1 \
	VFMADD213PS (64+at)(R8), Y11, Y1 \
	VMOVUPS Y1, (64+at)(R8) \
	VADDPS Y14, Y1, Y3 \
	VPSRLD $1, Y3, Y3 \
	VPSUBD Y3, Y15, Y3 \
	VMULPS at(R9), Y8, Y1 \
	VMULPS Y1, Y3, Y3 \
	VFNMADD231PS Y2, Y3, Y0 \
	VMULPS Y4, Y3, Y3 \
	VMINPS Y3, Y0, Y1 \
	VSUBPS Y3, Y7, Y3 \
	VMAXPS Y3, Y1, Y1 \
	VSUBPS Y1, Y0, Y0 \
	VMOVUPS Y0, at(DI)

// func adamAVX2(weights, gradient []Vector, moments [][2]Vector, pace []Vector, penalties []penalty, step *adamStep)
TEXT ·adamAVX2(SB), NOSPLIT, $0-128
	MOVQ weights_base+0(FP), DI
	MOVQ weights_len+8(FP), CX
	MOVQ gradient_base+24(FP), SI
	MOVQ moments_base+48(FP), R8
	MOVQ pace_base+72(FP), R9
	MOVQ penalties_base+96(FP), R10
	MOVQ step+120(FP), AX
	VXORPS Y7, Y7, Y7
	VBROADCASTSS adamStep_rate(AX), Y8
	VBROADCASTSS adamStep_scale(AX), Y9
	VBROADCASTSS adamStep_meanPull(AX), Y10
	VBROADCASTSS adamStep_powerPull(AX), Y11
	VBROADCASTSS beta<>(SB), Y12
	VBROADCASTSS one<>(SB), Y13
	VBROADCASTSS minPower<>(SB), Y14
	VPBROADCASTD rootMagic<>(SB), Y15
	TESTQ CX, CX
	JZ done
vector:
	VBROADCASTSS penalty_absolute(R10), Y4
	VBROADCASTSS penalty_square(R10), Y5
	VBROADCASTSS penalty_bounded(R10), Y6
	VMULPS Y12, Y6, Y6
	ADAM(0)
	ADAM(32)
	ADDQ $64, DI
	ADDQ $64, SI
	ADDQ $128, R8
	ADDQ $64, R9
	ADDQ $penalty__size, R10
	DECQ CX
	JNZ vector
done:
	VZEROUPPER
	RET
