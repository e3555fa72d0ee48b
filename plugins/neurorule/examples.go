package neurorule

import (
	"math"
	"math/bits"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset/table"
)

// mergeEqualRows returns the task's rows with repeats summed into weights and
// weightless rows left out. A row of weight 3 and the same row three times
// thus give the same rules. It also returns each row's example, or nil if some row has none.
func mergeEqualRows(task *plugins.Task) (e *encode.Examples, exampleOf []int32) {
	t := task.Train
	hashes := hashRows(t, task.Labels)
	firsts, groupOf := encode.Group(t.Rows,
		func(row int) uint64 { return hashes[row] },
		func(a, b int) bool { return task.Labels[a] == task.Labels[b] && equalRows(t, a, b) })
	sums, counts := make([]float64, len(firsts)), make([]float64, len(firsts))
	for row, group := range groupOf {
		weight, count := 1.0, 1.0
		if task.Weights != nil {
			weight = task.Weights[row]
		}
		if weight == math.Trunc(weight) {
			count = weight
		}
		sums[group], counts[group] = sums[group]+weight, counts[group]+count
	}
	e = &encode.Examples{Features: task.Features, Table: t, Labels: task.Labels, Groups: task.Groups, Classes: len(task.Target.Classes)}
	kept := make([]int, 0, len(firsts))
	e.Weights, e.Repeats = sums[:0], make([]int32, 0, len(firsts))
	for group, row := range firsts {
		if sum := sums[group]; sum > 0 {
			kept, e.Weights = append(kept, int(row)), append(e.Weights, sum)
			e.Repeats = append(e.Repeats, int32(max(1, min(counts[group], math.Round(sum), math.MaxInt32))))
		}
	}
	if len(kept) < t.Rows {
		e.Table, e.Labels, e.Groups = encode.Select(t, kept), table.Pick(task.Labels, kept), table.Pick(task.Groups, kept)
	}
	if len(kept) < len(firsts) {
		return e, nil
	}
	return e, groupOf
}

// limitCells samples a table of very many classes, since each row holds a
// probability for every class. The classes keep their shares.
func limitCells(e *encode.Examples, limit time.Duration) *encode.Examples {
	const manyClasses, cellsInASecond = 100, 2_000_000
	mostCells := 20_000_000
	if limit > 0 && e.Classes > manyClasses {
		mostCells = min(mostCells, int(cellsInASecond*max(0.5, limit.Seconds())))
	}
	if len(e.Labels)*e.Classes <= mostCells {
		return e
	}
	weights := make([]float64, len(e.Labels))
	for _, row := range e.Stratified(mostCells / e.Classes / 2) {
		weights[row] = e.Weights[row]
	}
	sample, _ := e.Reweighted(weights)
	whole, kept := e.ClassWeights(), sample.ClassWeights()
	share := floats.Sum(kept) / floats.Sum(whole)
	for row, label := range sample.Labels {
		sample.Weights[row] *= share * whole[label] / kept[label]
	}
	return sample
}

func hashRows(t *table.Table, labels []int32) []uint64 {
	hashes := make([]uint64, t.Rows)
	parallel.Ranges(t.Rows, 4096, func(from, to int) {
		some := hashes[from:to]
		mix := func(row int, x uint64) {
			high, low := bits.Mul64(some[row]^x, 0x9e3779b97f4a7c15)
			some[row] = high ^ low + 1
		}
		for row, label := range labels[from:to] {
			mix(row, uint64(label))
		}
		for _, c := range t.Columns {
			for row, x := range c.Numbers[min(from, len(c.Numbers)):min(to, len(c.Numbers))] {
				mix(row, math.Float64bits(x))
			}
			for row, code := range c.Codes[min(from, len(c.Codes)):min(to, len(c.Codes))] {
				mix(row, uint64(code))
			}
		}
	})
	return hashes
}

func equalRows(t *table.Table, a, b int) bool {
	for i := range t.Columns {
		if t.Columns[i].Value(a) != t.Columns[i].Value(b) {
			return false
		}
	}
	return true
}
