package neurorule

import (
	"slices"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/extract"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
)

// A teacher answers refinement's questions from the pruned network.
type teacher struct {
	*extract.Prober
	predictor network.Predictor
	unweigh   []float32 // by class: undoes the weight that it had in training
}

func newTeacher(n *network.Network, classWeights []float64) *teacher {
	t := &teacher{Prober: extract.NewProber(n), predictor: n.Predictor()}
	for _, factor := range classWeights {
		t.unweigh = append(t.unweigh, float32(1/factor))
	}
	return t
}

// Probabilities are at the table's own class rates.
func (t *teacher) Probabilities(rows encode.Rows) []float32 {
	probabilities := make([]float32, rows.Len()*len(t.unweigh))
	t.answer(rows, func(first int, some []float32) { copy(probabilities[first*len(t.unweigh):], some) })
	return probabilities
}

// classify returns the class of each row that is best at the given weights.
func (t *teacher) classify(rows encode.Rows, classWeights []float64) []int32 {
	classes := make([]int32, rows.Len())
	t.answer(rows, func(at int, some []float32) {
		for row := range slices.Chunk(some, len(classWeights)) {
			for class, w := range classWeights {
				row[class] *= float32(w)
			}
			classes[at] = network.Best(row)
			at++
		}
	})
	return classes
}

// answer visits, on all cores, ranges of rows with their probabilities.
func (t *teacher) answer(rows encode.Rows, visit func(first int, probabilities []float32)) {
	parallel.Ranges(rows.Len(), 4096, func(from, to int) {
		outputs := t.predictor.Outputs(encode.Rows{Width: rows.Width, Bins: rows.Bins[from*rows.Width : to*rows.Width]})
		for row := range slices.Chunk(outputs, len(t.unweigh)) {
			var sum float32
			for class := range row {
				row[class] *= t.unweigh[class]
				sum += row[class]
			}
			for class := range row {
				row[class] /= sum
			}
		}
		visit(from, outputs)
	})
}
