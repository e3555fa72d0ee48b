package extract

import (
	"cmp"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// cluster replaces each hidden unit's activations by a few ordered clusters.
// It merges neighbours, nearest first, unless two rows of different classes
// would then have the same cluster in every unit. Activations go by unit, then row.
func cluster(activations [][]float32, classes []int32) (clusters [][]int32) {
	units := make([]*clustering, len(activations))
	for u, values := range activations {
		units[u] = newClustering(values)
		clusters = append(clusters, units[u].clusterOf)
	}
	// The units take turns, so that none is left to tell the classes apart alone.
	for gap := float32(1.0 / 512); gap < 4; gap *= 1.5 {
		for u, unit := range units {
			unit.merge(gap, groupRows(slices.Concat(clusters[:u], clusters[u+1:]), len(classes)), classes)
		}
	}
	return clusters
}

func groupRows(clusters [][]int32, rows int) []int32 {
	_, groupOf := encode.Group(rows,
		func(row int) (hash uint64) {
			for _, unit := range clusters {
				hash = (hash + uint64(unit[row]) + 1) * 0x9e3779b97f4a7c15
			}
			return hash ^ hash>>32
		},
		func(a, b int) bool {
			return !slices.ContainsFunc(clusters, func(unit []int32) bool { return unit[a] != unit[b] })
		})
	return groupOf
}

// A clustering is one unit's rows in order of activation, cut into runs.
type clustering struct {
	values    []float32
	order     []int
	starts    []int // where each cluster starts in order, and last where all end
	clusterOf []int32
}

func newClustering(values []float32) *clustering {
	c := &clustering{values: values, order: make([]int, len(values)), clusterOf: make([]int32, len(values))}
	for row := range c.order {
		c.order[row] = row
	}
	slices.SortStableFunc(c.order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	for at := range c.order {
		if at == 0 || c.gapBefore(at) > 0 {
			c.starts = append(c.starts, at)
		}
	}
	c.starts = append(c.starts, len(values))
	c.number()
	return c
}

func (c *clustering) gapBefore(at int) float32 {
	return c.values[c.order[at]] - c.values[c.order[at-1]]
}

func (c *clustering) number() {
	for k := range len(c.starts) - 1 {
		for _, row := range c.order[c.starts[k]:c.starts[k+1]] {
			c.clusterOf[row] = int32(k)
		}
	}
}

// merge closes the gaps up to widest, given each row's group by the other units.
func (c *clustering) merge(widest float32, groups, classes []int32) {
	// A cluster that starts at a place confuses two classes if it reaches clash[place].
	clash := slices.Repeat([]int{len(c.order)}, len(c.order)+1)
	nextInGroup := make([]int, len(c.order))
	for at, row := range slices.Backward(c.order) {
		clash[at] = clash[at+1]
		if next := nextInGroup[groups[row]]; next > 0 && classes[c.order[next]] != classes[row] {
			clash[at] = min(clash[at], next)
		}
		nextInGroup[groups[row]] = at
	}
	var gaps []int
	before, after := make([]int, len(c.starts)), make([]int, len(c.starts))
	for k := 1; k < len(c.starts)-1; k++ {
		before[k], after[k] = k-1, k+1
		if c.gapBefore(c.starts[k]) <= widest {
			gaps = append(gaps, k)
		}
	}
	slices.SortStableFunc(gaps, func(a, b int) int { return cmp.Compare(c.gapBefore(c.starts[a]), c.gapBefore(c.starts[b])) })
	for _, k := range gaps {
		if clash[c.starts[before[k]]] >= c.starts[after[k]] {
			after[before[k]], before[after[k]], c.starts[k] = after[k], before[k], -1
		}
	}
	c.starts = slices.DeleteFunc(c.starts, func(start int) bool { return start < 0 })
	c.number()
}
