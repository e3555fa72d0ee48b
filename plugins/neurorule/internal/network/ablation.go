package network

import "slices"

// An Ablation measures a network's error as columns are given their mean effect.
// It keeps each row's sums, so a column takes one lookup a row, however many there are.
type Ablation struct {
	*pass
	data *Data
	sums []Vector // by draw
}

// Ablate starts with all the network's columns.
func (n *Network) Ablate(data *Data) *Ablation {
	a := &Ablation{pass: newPass(compile(n, n.Linked()), data.rows, batchRows), data: data, sums: make([]Vector, len(data.draws))}
	a.accumulate(a.sums, data.draws, &a.in, a.table)
	a.table[biasVector] = Vector{}
	for i := range a.table {
		for u, x := range &a.table[i] {
			a.table[i][u] = -x
		}
	}
	return a
}

// Loss is the summed cross-entropy now.
func (a *Ablation) Loss() float64 { return a.lossAfter(&lookup{}) }

// LossWithout is what Loss would be after Drop.
func (a *Ablation) LossWithout(column int) float64 { return a.lossAfter(a.only(column)) }

// Drop gives a linked column its mean effect from now on.
func (a *Ablation) Drop(column int) { a.accumulate(a.sums, a.data.draws, a.only(column), a.table) }

func (a *Ablation) only(column int) *lookup {
	in, at := a.in, slices.Index(a.in.columns, int32(column))
	in.columns, in.slots = in.columns[at:at+1], in.slots[at:at+1]
	return &in
}

func (a *Ablation) lossAfter(dropped *lookup) (loss float64) {
	for first := 0; first < len(a.sums); first += batchRows {
		end := first + copy(a.hidden, a.sums[first:])
		a.accumulate(a.hidden, a.data.draws[first:end], dropped, a.table)
		a.answer(end - first)
		loss += a.loss(a.data.labels[first:end])
	}
	return loss * a.data.Weight / float64(len(a.sums))
}
