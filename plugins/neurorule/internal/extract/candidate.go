// Package extract reads rules out of a pruned network: candidates around
// single rows for refinement, or the paper's exact rules.
package extract

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
)

// A Prober asks a network how far each column of a row can move while the row
// keeps its class. It is safe for concurrent use.
type Prober struct {
	net        *network.Network
	predictor  network.Predictor
	spans      []span
	variations []network.Variation // the first bin of each span
}

// A span is a range of one column's bins that the network cannot tell apart.
type span struct {
	column, low, high int
	share             float64
}

// NewProber prepares to question the network.
func NewProber(n *network.Network) *Prober {
	p := &Prober{net: n, predictor: n.Predictor()}
	for _, c := range n.Linked() {
		start, first := len(p.spans), 0
		if n.Columns[c].Ordered {
			for low, high := range n.Steps(c) {
				p.spans, first = append(p.spans, span{c, low, high, floats.Sum(n.Shares[c][low:high])}), high
			}
		}
		for bin := first; bin < len(n.Input[c]); bin++ {
			p.spans = append(p.spans, span{c, bin, bin + 1, n.Shares[c][bin]})
		}
		v := network.Variation{Column: c}
		for _, s := range p.spans[start:] {
			v.Bins = append(v.Bins, int32(s.low))
		}
		p.variations = append(p.variations, v)
	}
	return p
}

// Candidate returns the conditions under which the network keeps the class
// around the row, the column that matters most first.
func (p *Prober) Candidate(row []uint8, class int) []encode.Condition {
	if len(p.spans) == 0 {
		return nil
	}
	varied := make([]float64, 0, len(p.spans))
	p.predictor.Vary(row, p.variations, func(outputs []float32) { varied = append(varied, odds(outputs, class)) })
	// The first column's spans come first, and one of them holds the row as it is.
	own := math.Log(varied[slices.IndexFunc(p.spans, func(s span) bool { return int(row[s.column]) < s.high })])
	// Several columns may move at once, so each may spend only half the margin.
	floor := math.Exp(min(own/2, own-0.1))

	type ranked struct {
		encode.Condition
		harm float64
	}
	var found []ranked
	for first, end := 0, 0; first < len(p.spans); first = end {
		r := ranked{Condition: encode.Condition{Column: p.spans[first].column}}
		for ; end < len(p.spans) && p.spans[end].column == r.Column; end++ {
			if s := p.spans[end]; varied[end] >= floor {
				r.Bins = r.Bins.Or(encode.Span(s.low, s.high))
			} else {
				r.harm += s.share * (own - math.Log(varied[end]))
			}
		}
		if r.harm > 0 {
			r.Bins = around(&p.net.Columns[r.Column], r.Bins, int(row[r.Column]))
			found = append(found, r)
		}
	}
	slices.SortStableFunc(found, func(a, b ranked) int { return cmp.Compare(b.harm, a.harm) })
	conditions := make([]encode.Condition, len(found))
	for i, r := range found {
		conditions[i] = r.Condition
	}
	return conditions
}

// odds are those of the class against its strongest rival.
func odds(outputs []float32, class int) float64 {
	var rival float32
	for other, output := range outputs {
		if other != class && output > rival {
			rival = output
		}
	}
	return float64(outputs[class] / rival)
}

// around keeps those of the bins that make one plain test with the row's own.
func around(c *encode.Column, bins encode.BinSet, own int) encode.BinSet {
	if own == c.Missing() {
		return encode.Span(own, own+1)
	}
	bins.Remove(c.Missing())
	if c.Ordered {
		for run := range slices.Chunk(bins.Edges(nil), 2) {
			if run[0] <= own && own < run[1] {
				return encode.Span(run[0], run[1])
			}
		}
	}
	return bins
}
