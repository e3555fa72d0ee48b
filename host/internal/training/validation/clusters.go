package validation

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/ruleset"
)

// maxDimensions is the number of numeric columns in which rows are clustered.
const maxDimensions = 12

// listDimensions returns the numeric features with enough values for rows to be near each other by more than chance.
func (a *analyzer) listDimensions(s *sample) (numbers []*sampledColumn) {
	for _, c := range s.getComparedColumns(a.listFeatures()) {
		if c.kind == ruleset.Number && c.countValues() >= ManyValues && 2*slices.Max(c.getSets().sizes) < len(s.rows) && !enumeratesRows(c.column, a.data.Table.Rows, a.data.Table.Rows) {
			numbers = append(numbers, c)
		}
	}
	return subsampleEvenly(numbers, maxDimensions)
}

// Distances are L1 distances in ranks, binned by half octaves: bin i holds those up to getBinLimit(i).
const (
	binCount = 28
	gapBins  = 2 // from a radius to twice that radius
)

func getBinLimit(bin int) float32 {
	return math.Float32frombits(math.Float32bits(1.0/2048) + uint32(bin+1)<<22)
}

func getBin(distance float32) int {
	return min(binCount-1, max(0, (int(math.Float32bits(distance))-int(math.Float32bits(1.0/2048)))>>22))
}

// A neighbourhood holds, for each bin of distance from one row, the number of rows and of those with its class.
type neighbourhood [binCount]struct{ rowCount, sameClassCount int }

func (s *sample) measureNeighbourhood(numbers []*sampledColumn, probe int, distances []float32) (n neighbourhood) {
	clear(distances)
	for _, c := range numbers {
		origin := c.ranks[probe]
		for row, rank := range c.ranks[:len(distances)] {
			distances[row] += math.Float32frombits(math.Float32bits(rank-origin) &^ (1 << 31))
		}
	}
	for row, distance := range distances {
		if row != probe {
			bin := &n[getBin(distance)]
			sameClassCount := 0 // compiles without a branch
			if s.labels[row] == s.labels[probe] {
				sameClassCount = 1
			}
			bin.rowCount, bin.sameClassCount = bin.rowCount+1, bin.sameClassCount+sameClassCount
		}
	}
	return n
}

// appendNeighbourhoods measures the probes from len(measured) up to probeCount, in parallel.
func (s *sample) appendNeighbourhoods(measured []neighbourhood, numbers []*sampledColumn, probeCount int) []neighbourhood {
	const probesPerJob = 8
	neighbourhoods := make([]neighbourhood, probeCount)
	firstProbe := copy(neighbourhoods, measured)
	parallel.Ranges(probeCount-firstProbe, probesPerJob, func(from, to int) {
		distances := make([]float32, len(s.rows))
		for probe := firstProbe + from; probe < firstProbe+to; probe++ {
			neighbourhoods[probe] = s.measureNeighbourhood(numbers, probe, distances)
		}
	})
	return neighbourhoods
}

// sumBins returns the number of rows in bins [from, to), and the fraction of them with the probe's class.
func (n *neighbourhood) sumBins(from, to int) (rowCount int, sameClassRate float64) {
	sameClassCount := 0
	for _, bin := range n[from:min(to, binCount)] {
		rowCount, sameClassCount = rowCount+bin.rowCount, sameClassCount+bin.sameClassCount
	}
	return rowCount, float64(sameClassCount) / float64(max(1, rowCount))
}

// findIsolatedClusters returns the neighbourhoods of the probed rows that lie in isolated clusters, or
// nil if too few do. lastBin, at least firstBin, is the last bin inside the radius that isolates the most.
func (s *sample) findIsolatedClusters(numbers []*sampledColumn, firstBin int) (lastBin int, isolated []*neighbourhood) {
	const minIsolatedFraction = 0.2
	var neighbourhoods []neighbourhood
	for _, probeCount := range []int{32, 256} { // the first round rejects most tables
		neighbourhoods = s.appendNeighbourhoods(neighbourhoods, numbers, min(probeCount, len(s.rows)))
		isolated = nil
		for bin := firstBin; bin < binCount-gapBins-1; bin++ {
			if found := selectIsolated(neighbourhoods, bin, len(s.rows)/minEntities); len(found) > len(isolated) {
				lastBin, isolated = bin, found
			}
		}
		if float64(len(isolated)) < minIsolatedFraction*float64(len(neighbourhoods)) {
			return 0, nil
		}
	}
	return lastBin, isolated
}

// selectIsolated returns the neighbourhoods whose row count up to lastBin grows by under half when the radius doubles.
func selectIsolated(neighbourhoods []neighbourhood, lastBin, maxClusterSize int) (isolated []*neighbourhood) {
	for i := range neighbourhoods {
		inside, _ := neighbourhoods[i].sumBins(0, lastBin+1)
		if inGap, _ := neighbourhoods[i].sumBins(lastBin+1, lastBin+1+gapBins); 2*inGap < inside && inside <= maxClusterSize {
			isolated = append(isolated, &neighbourhoods[i])
		}
	}
	return isolated
}

// hasClusterEffect reports whether the rows up to lastBin have the probe's class, and more
// often than the nearest rows outside the cluster do. If the class only varies smoothly, they do not.
func hasClusterEffect(isolated []*neighbourhood, lastBin int) bool {
	const minAgreement, minZScore = 0.8, 3
	var inside, outside float64
	for _, n := range isolated {
		_, insideRate := n.sumBins(0, lastBin+1)
		nearest := lastBin + 1 + gapBins
		for nearest < binCount-1 && n[nearest].rowCount == 0 {
			nearest++
		}
		_, outsideRate := n.sumBins(nearest, nearest+1)
		inside, outside = inside+insideRate, outside+outsideRate
	}
	count := float64(len(isolated))
	mean := (inside + outside) / 2 / count
	return inside >= minAgreement*count && inside-outside > minZScore*math.Sqrt(2*count*mean*(1-mean))
}

// clusterRows assigns each row to the first leader within radius, and otherwise makes it a leader.
// It returns nil if there are too few clusters to hold out.
func (a *analyzer) clusterRows(numbers []*sampledColumn, radius float32) *partition {
	const maxLeaders = 20_000 // bounds the time; later rows can still join a leader
	rowCount := a.data.Table.Rows
	points := make([]float32, rowCount*len(numbers))
	for i, c := range numbers {
		scale := newRankScale(c.values)
		for row, x := range c.cells.Numbers {
			points[row*len(numbers)+i] = scale.convertValue(x)
		}
	}
	getPoint := func(row int) []float32 { return points[row*len(numbers):][:len(numbers)] }
	isNear := func(p, q []float32) bool {
		var distance float32
		for i := 0; i < len(p) && distance <= radius; i++ {
			distance += max(p[i]-q[i], q[i]-p[i])
		}
		return distance <= radius
	}

	// Leaders are indexed by a grid over the first two dimensions.
	leadersByCell, leaderOf, leaderCount := map[[2]int][]int{}, make([]int, rowCount), 0
	for _, row := range rand.New(rand.NewPCG(1, 3)).Perm(rowCount) {
		point := getPoint(row)
		x, y := int((point[0]-missingRank)/radius), int((point[1]-missingRank)/radius)
		leaderOf[row] = row
		for neighbour := 0; neighbour < 9 && leaderOf[row] == row; neighbour++ {
			leaders := leadersByCell[[2]int{x + neighbour/3 - 1, y + neighbour%3 - 1}]
			if i := slices.IndexFunc(leaders, func(leader int) bool { return isNear(point, getPoint(leader)) }); i >= 0 {
				leaderOf[row] = leaders[i]
			}
		}
		if leaderOf[row] == row && leaderCount < maxLeaders {
			leadersByCell[[2]int{x, y}] = append(leadersByCell[[2]int{x, y}], row)
			leaderCount++
		}
	}
	if leaderCount < max(minDistinctRows, minGroupsPerClass*len(a.data.Target.Classes)) {
		return nil
	}
	return newPartition(rowCount, func(row int) (uint64, bool) { return uint64(leaderOf[row]), true })
}
