//go:build !purego

package network

// vectorKernels returns the NEON kernels, which every arm64 CPU can run.
func vectorKernels() (*kernels, bool) {
	return &kernels{accumulateNEON, activateNEON, outputNEON, backOutputNEON, scatterNEON, gatherNEON, adamNEON, spreadNEON}, true
}

//go:noescape
func accumulateNEON(sums []Vector, rows []int32, in *lookup, table []Vector)

//go:noescape
func activateNEON(hidden []Vector)

//go:noescape
func outputNEON(out []float32, hidden []Vector, links *Vector, bias float32)

//go:noescape
func backOutputNEON(back, hidden []Vector, out []float32, labels []int32, class int32, links, gradient *Vector) float32

//go:noescape
func scatterNEON(sums []Vector, rows []int32, in *lookup, back, hidden []Vector)

//go:noescape
func gatherNEON(gradient, sums []Vector, inputs []input, runs []run)

//go:noescape
func adamNEON(weights, gradient []Vector, moments [][2]Vector, pace []Vector, penalties []penalty, step *adamStep)

//go:noescape
func spreadNEON(table, weights []Vector, inputs []input, runs []run)
