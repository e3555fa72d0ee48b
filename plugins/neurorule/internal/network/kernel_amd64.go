//go:build !purego

package network

import "golang.org/x/sys/cpu"

// vectorKernels returns the AVX2 kernels, if this CPU can run them.
func vectorKernels() (*kernels, bool) {
	return &kernels{accumulateAVX2, activateAVX2, outputAVX2, backOutputAVX2, scatterAVX2, gatherAVX2, adamAVX2, spreadAVX2},
		cpu.X86.HasAVX2 && cpu.X86.HasFMA
}

//go:noescape
func accumulateAVX2(sums []Vector, rows []int32, in *lookup, table []Vector)

//go:noescape
func activateAVX2(hidden []Vector)

//go:noescape
func outputAVX2(out []float32, hidden []Vector, links *Vector, bias float32)

//go:noescape
func backOutputAVX2(back, hidden []Vector, out []float32, labels []int32, class int32, links, gradient *Vector) float32

//go:noescape
func scatterAVX2(sums []Vector, rows []int32, in *lookup, back, hidden []Vector)

//go:noescape
func gatherAVX2(gradient, sums []Vector, inputs []input, runs []run)

//go:noescape
func adamAVX2(weights, gradient []Vector, moments [][2]Vector, pace []Vector, penalties []penalty, step *adamStep)

//go:noescape
func spreadAVX2(table, weights []Vector, inputs []input, runs []run)
