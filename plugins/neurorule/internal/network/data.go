package network

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// Data is a weighted table as a shuffled list of draws, in which each row
// stands in proportion to its weight. The kernels thus need no weights.
type Data struct {
	Weight float64 // of all rows together

	rows          encode.Rows
	draws, labels []int32
}

// NewData draws from the rows by systematic resampling, which is exact where
// the weights are small whole numbers. A row of weight 0 is left out.
func NewData(rows encode.Rows, labels []int32, weights []float64, random *rand.Rand) *Data {
	const most = 1 << 18
	fewest := 512.0
	if slices.ContainsFunc(weights, func(w float64) bool { return w != math.Trunc(w) }) {
		fewest = 4096
	}
	d := &Data{rows: rows}
	for _, w := range weights {
		d.Weight += w
	}
	perWeight := float64(most) / d.Weight
	if d.Weight < most {
		perWeight = float64(int(fewest/d.Weight) + 1)
	}
	d.draws = make([]int32, 0, int(d.Weight*perWeight)+1)
	due := 0.5
	for row, w := range weights {
		for due += w * perWeight; due >= 1; due-- {
			d.draws = append(d.draws, int32(row))
		}
	}
	random.Shuffle(len(d.draws), func(i, j int) { d.draws[i], d.draws[j] = d.draws[j], d.draws[i] })
	d.labels = make([]int32, len(d.draws))
	for i, row := range d.draws {
		d.labels[i] = labels[row]
	}
	return d
}

// Sample returns at most so many draws, with only their own share of the weight.
func (d *Data) Sample(draws int) *Data {
	sample := d.Head(draws)
	sample.Weight *= float64(len(sample.draws)) / float64(len(d.draws))
	return sample
}

// Head returns data of the same weight that holds only the first draws: a
// random sample, for a quick estimate.
func (d *Data) Head(draws int) *Data {
	draws = min(draws, len(d.draws))
	return &Data{Weight: d.Weight, rows: d.rows, draws: d.draws[:draws], labels: d.labels[:draws]}
}

func (d *Data) shares(columns []encode.Column) [][]float64 {
	counts := make([][encode.MaxBins]int32, len(columns))
	sample := d.Head(1 << 15).draws
	for _, row := range sample {
		for c, bin := range d.rows.Row(int(row)) {
			counts[c][bin]++
		}
	}
	shares := make([][]float64, len(columns))
	for c := range columns {
		for _, count := range counts[c][:columns[c].Bins()] {
			shares[c] = append(shares[c], float64(count)/float64(len(sample)))
		}
	}
	return shares
}

func (d *Data) classShare(class int) float64 {
	count := 0
	for _, label := range d.labels {
		if int(label) == class {
			count++
		}
	}
	return float64(count) / float64(len(d.labels))
}
