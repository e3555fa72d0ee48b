package encode

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Examples are labelled rows before encoding.
type Examples struct {
	Features []ruleset.Feature
	Table    *table.Table
	Labels   []int32
	Weights  []float64 // all above 0
	Classes  int

	Repeats []int32 // the independent rows that each stands for; at least 1
	Groups  []int32 // nil, or a number that related rows share
}

// ClassWeights returns the summed weight of each class.
func (e *Examples) ClassWeights() []float64 {
	sums := make([]float64, e.Classes)
	for row, label := range e.Labels {
		sums[label] += e.Weights[row]
	}
	return sums
}

func (e *Examples) classRows() []int {
	rowsOf := make([]int, e.Classes)
	for _, label := range e.Labels {
		rowsOf[label]++
	}
	return rowsOf
}

// Stratified picks rows evenly: so many in the classes' own shares, and as many
// again shared equally by the classes.
func (e *Examples) Stratified(size int) (rows []int) {
	rowsOf, seen := e.classRows(), make([]int, e.Classes)
	quotas := make([]int, e.Classes)
	for class := range quotas {
		quotas[class] = size*rowsOf[class]/len(e.Labels) + size/e.Classes + 1
	}
	for row, label := range e.Labels {
		seen[label] += quotas[label]
		if seen[label] >= rowsOf[label] {
			seen[label] %= rowsOf[label]
			rows = append(rows, row)
		}
	}
	return rows
}

// Reweighted returns the examples whose new weight is above 0, and their rows.
func (e *Examples) Reweighted(weights []float64) (kept *Examples, rows []int) {
	for row, w := range weights {
		if w > 0 {
			rows = append(rows, row)
		}
	}
	return &Examples{
		Features: e.Features, Classes: e.Classes, Table: Select(e.Table, rows), Labels: table.Pick(e.Labels, rows),
		Weights: table.Pick(weights, rows), Repeats: table.Pick(e.Repeats, rows), Groups: table.Pick(e.Groups, rows),
	}, rows
}

// Select is [table.Table.Select] on all cores.
func Select(t *table.Table, rows []int) *table.Table {
	selected := &table.Table{Rows: len(rows), Columns: make([]table.Column, len(t.Columns))}
	parallel.Each(len(t.Columns), func(c int) {
		selected.Columns[c] = (&table.Table{Columns: t.Columns[c : c+1]}).Select(rows).Columns[0]
	})
	return selected
}

// Independent is the number of rows or, where rows are related, of groups.
func (e *Examples) Independent() (count int) {
	if e.Groups != nil {
		return len(slices.Compact(slices.Sorted(slices.Values(e.Groups))))
	}
	for _, repeats := range e.Repeats {
		count += int(repeats)
	}
	return count
}

// Deal divides the rows at random into parts with like mixes of classes, and
// returns, by part, the share of each row that lies in it. A group stays in one
// part, while the repeats of a row fall independently.
func (e *Examples) Deal(parts int, random *rand.Rand) [][]float64 {
	rows := len(e.Labels)
	shares := slices.Collect(slices.Chunk(make([]float64, parts*rows), rows))
	order := random.Perm(rows)
	slices.SortStableFunc(order, func(a, b int) int { return int(e.Labels[a] - e.Labels[b]) })
	partOf, turn := map[int32]int{}, 0
	for _, row := range order {
		if repeats := float64(e.Repeats[row]); repeats > 1 {
			left := repeats
			for part := range parts {
				drawn := left
				if part < parts-1 && left > 0 {
					drawn = distuv.Binomial{N: left, P: 1 / float64(parts-part), Src: random}.Rand()
				}
				shares[part][row], left = drawn/repeats, left-drawn
			}
			continue
		}
		part, dealt := 0, false
		if e.Groups != nil {
			part, dealt = partOf[e.Groups[row]]
		}
		if !dealt {
			part = turn % parts
			turn++
		}
		if e.Groups != nil {
			partOf[e.Groups[row]] = part
		}
		shares[part][row] = 1
	}
	return shares
}
