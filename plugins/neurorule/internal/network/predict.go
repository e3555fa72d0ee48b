package network

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// A Predictor runs a network as it was when the predictor was made. It is
// safe for concurrent use.
type Predictor struct{ layout *layout }

// Predictor prepares the network for forward passes.
func (n *Network) Predictor() Predictor { return Predictor{compile(n, n.Linked())} }

// A pass holds the activations of one batch.
type pass struct {
	*layout
	in     lookup
	hidden []Vector
	out    [][]float32 // by output, then row
}

// newPass makes room for batches of so many rows, or of batchRows if that is fewer.
func newPass(l *layout, rows encode.Rows, batch int) *pass {
	batch = (min(max(batch, 1), batchRows) + 7) &^ 7 // the kernels take up to eight rows at a time
	p := &pass{layout: l, in: l.in, hidden: make([]Vector, batch)}
	p.out = slices.Collect(slices.Chunk(make([]float32, batch*len(l.net.Output)), batch))
	p.in.bins, p.in.width = rows.Bins, rows.Width
	return p
}

func (p *pass) forward(rows []int32) {
	clear(p.hidden[:len(rows)])
	p.accumulate(p.hidden, rows, &p.in, p.table)
	p.answer(len(rows))
}

// answer goes on from the hidden units' sums for so many rows.
func (p *pass) answer(rows int) {
	p.activate(p.hidden[:rows])
	for o := range p.out {
		p.output(p.out[o][:rows], p.hidden, &p.weights[p.firstOutput+o], *p.outputBias(p.weights, o))
	}
}

// each runs all rows, and visits every batch with the number of its first row.
func (p *pass) each(rows int, visit func(first, count int)) {
	var batch [batchRows]int32
	for first := 0; first < rows; first += batchRows {
		count := min(batchRows, rows-first)
		for i := range count {
			batch[i] = int32(first + i)
		}
		p.forward(batch[:count])
		visit(first, count)
	}
}

// classOutputs fills in one row's output for each class.
func (p *pass) classOutputs(row int, outputs []float32) {
	const least = 1e-6
	if len(p.out) == 1 {
		second := p.out[0][row]
		outputs[0], outputs[1] = 1-second+least, second+least
		return
	}
	for class := range outputs {
		outputs[class] = p.out[class][row] + least
	}
}

// Outputs returns, row after row, the output for each class. All are above 0.
func (pr Predictor) Outputs(rows encode.Rows) []float32 {
	classes := pr.layout.net.Classes
	outputs := make([]float32, rows.Len()*classes)
	p := newPass(pr.layout, rows, rows.Len())
	p.each(rows.Len(), func(first, count int) {
		for i := range count {
			p.classOutputs(i, outputs[(first+i)*classes:][:classes])
		}
	})
	return outputs
}

// A Variation gives one linked column each of some bins in turn.
type Variation struct {
	Column int
	Bins   []int32
}

// everyBin is the rows of a table of one column, in which row b has bin b.
var everyBin = func() (bins [encode.MaxBins]uint8) {
	for bin := range bins {
		bins[bin] = uint8(bin)
	}
	return bins
}()

// Vary visits the outputs for each variant of a row, in order. A variant takes
// one lookup, however many columns there are.
func (pr Predictor) Vary(row []uint8, variations []Variation, visit func(outputs []float32)) {
	most := 1
	for _, v := range variations {
		most = max(most, len(v.Bins))
	}
	p, outputs := newPass(pr.layout, encode.Rows{Width: len(row), Bins: row}, most), make([]float32, pr.layout.net.Classes)
	p.accumulate(p.hidden, []int32{0}, &p.in, p.table)
	whole, lone := p.hidden[0], lookup{bins: everyBin[:], width: 1, columns: []int32{0}}
	for _, v := range variations {
		at := slices.Index(p.in.columns, int32(v.Column))
		rest, own := whole, &p.table[p.in.slots[at][row[v.Column]]]
		for u := range rest {
			rest[u] -= own[u] + p.table[biasVector][u]
		}
		for i := range v.Bins {
			p.hidden[i] = rest
		}
		lone.slots = p.in.slots[at : at+1]
		p.accumulate(p.hidden, v.Bins, &lone, p.table)
		p.answer(len(v.Bins))
		for i := range v.Bins {
			p.classOutputs(i, outputs)
			visit(outputs)
		}
	}
}

// Classes returns, for each row, the class with the greatest output.
func (pr Predictor) Classes(rows encode.Rows) []int32 {
	classes := make([]int32, 0, rows.Len())
	for outputs := range slices.Chunk(pr.Outputs(rows), pr.layout.net.Classes) {
		classes = append(classes, Best(outputs))
	}
	return classes
}

// Hidden returns the activations of each row.
func (pr Predictor) Hidden(rows encode.Rows) []Vector {
	hidden := make([]Vector, 0, rows.Len())
	p := newPass(pr.layout, rows, rows.Len())
	p.each(rows.Len(), func(_, count int) { hidden = append(hidden, p.hidden[:count]...) })
	return hidden
}

// Best returns the index of the greatest output, the first of equals. None may be negative.
func Best(outputs []float32) int32 {
	// Such numbers compare as their bits do, which takes no branch.
	var best uint64
	for class, output := range outputs {
		best = max(best, uint64(math.Float32bits(output))<<32|uint64(^uint32(class)))
	}
	return int32(^uint32(best))
}

// A Fit says how well a network answers some data.
type Fit struct {
	Loss     float64 // the summed cross-entropy
	Accuracy float64
}

// Fit measures the network on the data. A row is right when its class has the
// greatest output.
func (pr Predictor) Fit(data *Data) Fit {
	return pr.measure(data, func(outputs []float32, label int32) bool { return Best(outputs) == label })
}

// Within returns the share of rows that are right by the paper's measure: no
// output is further than the tolerance from its target.
func (pr Predictor) Within(data *Data, tolerance float64) float64 {
	return pr.measure(data, func(outputs []float32, label int32) bool {
		outputs[label] = 1 - outputs[label]
		return float64(slices.Max(outputs)) <= tolerance
	}).Accuracy
}

func (pr Predictor) measure(data *Data, isRight func(outputs []float32, label int32) bool) Fit {
	p := newPass(pr.layout, data.rows, batchRows)
	outputs := make([]float32, pr.layout.net.Classes)
	loss, right := 0.0, 0
	for first := 0; first < len(data.draws); first += batchRows {
		end := min(len(data.draws), first+batchRows)
		p.forward(data.draws[first:end])
		loss += p.loss(data.labels[first:end])
		for i, label := range data.labels[first:end] {
			p.classOutputs(i, outputs)
			if isRight(outputs, label) {
				right++
			}
		}
	}
	draws := float64(len(data.draws))
	return Fit{Loss: loss * data.Weight / draws, Accuracy: float64(right) / draws}
}

// loss is the batch's cross-entropy. It multiplies likelihoods and takes a
// logarithm only when the product gets small.
func (p *pass) loss(labels []int32) (loss float64) {
	likelihood := 1.0
	for o, out := range p.out {
		class := int32(o + p.net.FirstOutput())
		of := func(i int) float64 {
			other := float64(min(1, uint32(labels[i]^class)))
			return math.Abs(other-float64(out[i])) + 1e-7
		}
		i := 0
		for ; i+4 <= len(labels); i += 4 {
			if likelihood *= of(i) * of(i+1) * (of(i+2) * of(i+3)); likelihood < 1e-200 {
				loss, likelihood = loss-math.Log(likelihood), 1
			}
		}
		for ; i < len(labels); i++ {
			likelihood *= of(i)
		}
		loss, likelihood = loss-math.Log(likelihood), 1
	}
	return loss
}
