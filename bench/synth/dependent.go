package synth

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat/distuv"
)

// Traits are the ways in which a [DependentTable] departs from independent, identically distributed rows.
var Traits = []string{"entities", "near-duplicates", "duplicates", "oversampling", "sorted-dates", "drift", "derived", "many-values"}

// A DependentTable is a training table, and fresh rows from the population that its rules will meet.
type DependentTable struct {
	Traits       []string
	Train, Fresh [][]string // each begins with the header

	// Flags lists the options of generate that someone who knows the generator might give.
	Flags [][]string
}

// A population holds the random parameters of one generator.
type population struct {
	random *rand.Rand
	traits []string

	numberCount int
	concept     func(x []float64) float64 // positive for the class "yes"
	noise       float64                   // the probability that a label is drawn at random
	positive    float64                   // the probability that such a label is "yes"

	meanEntityRows int
	entitySpread   []float64 // by number, its standard deviation within an entity; at 1 or more it is redrawn
	labelSharing   float64   // the probability that a row takes its entity's random numbers for the label
	formatKey      func(entity int) string

	shopEffects []float64
	formatShop  func(shop int) string

	driftKind   int
	periodCount int
	hasTenure   bool
}

func (p *population) hasTrait(trait string) bool { return slices.Contains(p.traits, trait) }

func pickOne[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// DrawDependentTable draws a generator that mixes Traits, each with probability 0.2, and draws freshRowCount fresh rows from it.
func DrawDependentTable(seed uint64, freshRowCount int) DependentTable {
	p := newPopulation(rand.New(rand.NewPCG(seed, 23)))
	rowCount := pickOne(p.random, 600, 1000, 1500, 2000, 3000, 4000, 8000)
	header, flags := p.describeColumns()
	train := p.drawRows(rowCount, 0, 0, 1)
	train = p.addCopies(train)
	if !p.hasTrait("sorted-dates") && p.random.IntN(2) == 0 {
		p.random.Shuffle(len(train), func(i, j int) { train[i], train[j] = train[j], train[i] })
	}
	// Under drift, the rules meet the next period.
	from, to := 0.0, 1.0
	if p.hasTrait("drift") {
		from, to = 1, 1.2
	}
	format := func(rows []observation) [][]string {
		lines := [][]string{header}
		for _, row := range rows {
			lines = append(lines, p.formatRow(row))
		}
		return lines
	}
	return DependentTable{p.traits, format(train), format(p.drawRows(freshRowCount, rowCount, from, to)), flags}
}

func newPopulation(random *rand.Rand) *population {
	p := &population{random: random, numberCount: 4 + random.IntN(6), noise: uniform(random, 0.05, 0.5), positive: uniform(random, 0.3, 0.5)}
	for _, trait := range Traits {
		if random.Float64() < 0.2 || trait == "sorted-dates" && random.Float64() < 0.1 {
			p.traits = append(p.traits, trait)
		}
	}
	if p.hasTrait("drift") && !p.hasTrait("sorted-dates") {
		p.traits = append(p.traits, "sorted-dates")
	}
	a, b := uniform(random, -0.6, 0.2), uniform(random, -0.6, 0.2)
	if p.hasTrait("oversampling") {
		a, b, p.positive = a+0.8, b+0.8, uniform(random, 0.05, 0.15)
	}
	p.concept = pickOne(random,
		func(x []float64) float64 { return min(x[0]-a, x[1]-b) },
		func(x []float64) float64 { return max(min(x[0]-a, x[1]-b), x[2]-1.5) },
		func(x []float64) float64 { return (x[0]+x[1]+0.5*x[2])/1.5 - a - b - 0.5 },
	)
	if random.Float64() < 0.15 {
		p.noise = 1
	}
	p.meanEntityRows, p.labelSharing = pickOne(random, 3, 5, 8, 12, 20), pickOne(random, 1, 1, 0.8)
	spread, constantCount := pickOne(random, 0, 0, 0.03, 0.1, 0.3), 3+random.IntN(p.numberCount-2)
	for i := range p.numberCount {
		p.entitySpread = append(p.entitySpread, spread+float64(min(1, i/constantCount)))
	}
	p.formatKey = pickOne(random, strconv.Itoa, func(e int) string { return fmt.Sprintf("K%05d", e) }, func(e int) string { return strconv.Itoa(100000 + e*7919%899981) }, nil)
	if p.formatKey == nil && spread > 0 { // only exact attributes stand in for an identifier
		p.formatKey = strconv.Itoa
	}
	for range pickOne(random, 25, 40, 60, 120) {
		p.shopEffects = append(p.shopEffects, random.NormFloat64())
	}
	p.formatShop = pickOne(random, func(shop int) string { return strconv.Itoa(100 + shop) }, func(shop int) string { return "S" + strconv.Itoa(shop) })
	p.driftKind, p.periodCount, p.hasTenure = random.IntN(3), 6+random.IntN(10), !p.hasTrait("drift") && random.IntN(2) == 0
	return p
}

// An observation is a row before it is formatted.
type observation struct {
	numbers      []float64 // standard normal
	entity, shop int
	colour       int
	time         float64 // from 0 to 1 in the training period
	label        bool
}

// drawRows returns rows in order of time, whose entities are numbered from firstEntity.
func (p *population) drawRows(rowCount, firstEntity int, from, to float64) (rows []observation) {
	random := p.random
	for entity := firstEntity + 1; len(rows) < rowCount; entity++ {
		centre := make([]float64, p.numberCount)
		for i := range centre {
			centre[i] = random.NormFloat64()
		}
		size, colour, draws := 1, random.IntN(4), [2]float64{random.Float64(), random.Float64()}
		if p.hasTrait("entities") {
			size = p.meanEntityRows/2 + 1 + random.IntN(p.meanEntityRows)
		}
		for range min(size, rowCount-len(rows)) {
			row := observation{numbers: slices.Clone(centre), entity: entity, colour: colour, shop: random.IntN(len(p.shopEffects)), time: uniform(random, from, to)}
			for i, spread := range p.entitySpread {
				if spread >= 1 {
					row.numbers[i] = random.NormFloat64()
				} else if size > 1 {
					row.numbers[i] += spread * random.NormFloat64()
				}
			}
			labelDraws := draws
			if random.Float64() > p.labelSharing {
				labelDraws = [2]float64{random.Float64(), random.Float64()}
			}
			if row.label = p.computeMargin(row) > 0; labelDraws[0] < p.noise {
				row.label = labelDraws[1] < p.positive
			}
			rows = append(rows, row)
		}
	}
	if p.hasTrait("sorted-dates") {
		slices.SortStableFunc(rows, func(a, b observation) int { return cmp.Compare(a.time, b.time) })
	}
	return rows
}

func (p *population) computeMargin(row observation) float64 {
	margin := p.concept(row.numbers)
	if p.hasTrait("many-values") {
		margin += p.shopEffects[row.shop]
	}
	switch {
	case p.hasTrait("sorted-dates") && p.hasTenure:
		margin += math.Copysign(0.6, row.time-0.6)
	case !p.hasTrait("drift"):
	case p.driftKind == 0: // gradual
		margin += 0.8 * (row.time - 0.5)
	case p.driftKind == 1: // one abrupt change
		margin += math.Copysign(0.4, row.time-0.5)
	default: // alternating periods
		margin += 0.8 * float64(1-2*(int(row.time*float64(p.periodCount))%2))
	}
	return margin
}

// addCopies puts each copy after its original.
func (p *population) addCopies(rows []observation) []observation {
	random := p.random
	repeatRows := func(jitter float64, countCopies func(observation) int) {
		var repeated []observation
		for _, row := range rows {
			repeated = append(repeated, row)
			for range countCopies(row) {
				copied := row
				copied.numbers = slices.Clone(row.numbers)
				for i := range copied.numbers {
					copied.numbers[i] += jitter * random.NormFloat64()
				}
				repeated = append(repeated, copied)
			}
		}
		rows = repeated
	}
	for _, trait := range []string{"near-duplicates", "duplicates"} {
		if !p.hasTrait(trait) {
			continue
		}
		jitter, fraction, maxCopies := 0.0, pickOne(random, 0.05, 0.3, 1), pickOne(random, 1, 3, 6)
		if trait == "near-duplicates" {
			jitter = pickOne(random, 0.005, 0.02, 0.05)
		}
		repeatRows(jitter, func(observation) int {
			if random.Float64() >= fraction {
				return 0
			}
			return 1 + random.IntN(maxCopies)
		})
	}
	if p.hasTrait("oversampling") {
		positiveCount := len(slices.DeleteFunc(slices.Clone(rows), func(row observation) bool { return !row.label }))
		meanCopies := float64(len(rows)-2*positiveCount) / float64(max(1, positiveCount))
		repeatRows(0, func(row observation) int {
			if !row.label || meanCopies <= 0 {
				return 0
			}
			return int(distuv.Poisson{Lambda: meanCopies, Src: random}.Rand())
		})
	}
	return rows
}

// describeColumns gives every column a name that says nothing of its role.
func (p *population) describeColumns() (header []string, flags [][]string) {
	flags = [][]string{{"--group", "none"}}
	if p.hasTrait("entities") && p.formatKey != nil {
		header, flags = append(header, "tag"), append(flags, []string{"--group", "tag"}, []string{"--group", "none", "--ignore", "tag"})
	}
	if p.hasTrait("sorted-dates") {
		header, flags = append(header, "when", "t"), append(flags, []string{"--ignore", "t"}, []string{"--ignore", "when,t"}, []string{"--numeric", "t"})
	}
	if p.hasTrait("many-values") {
		header, flags = append(header, "shop"), append(flags, []string{"--categorical", "shop"}, []string{"--categorical", "shop", "--group", "none"}, []string{"--ignore", "shop"})
	}
	for i := range p.numberCount {
		header = append(header, "x"+strconv.Itoa(i))
	}
	if p.hasTrait("derived") {
		header, flags = append(header, "band", "high", "twice"), append(flags, []string{"--numeric", "x0", "--group", "none"})
	}
	return append(header, "colour", "y"), flags
}

func (p *population) formatRow(row observation) (cells []string) {
	if p.hasTrait("entities") && p.formatKey != nil {
		cells = append(cells, p.formatKey(row.entity))
	}
	if p.hasTrait("sorted-dates") {
		const trainingDays = 1000
		day := int(row.time * trainingDays)
		elapsed := day / 7 // a week number
		if p.hasTenure {
			elapsed = (trainingDays - day) / 30
		}
		cells = append(cells, time.Date(2021, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), strconv.Itoa(elapsed))
	}
	if p.hasTrait("many-values") {
		cells = append(cells, p.formatShop(row.shop))
	}
	age := math.Round(45 + 12*row.numbers[0])
	cells = append(cells, cell(age, 0))
	for i, x := range row.numbers[1:] {
		cells = append(cells, []string{cell(x, 2), cell(math.Round(40*math.Exp(x/2))*1000, 0), cell(100+15*x, 1)}[i%3])
	}
	if p.hasTrait("derived") {
		cells = append(cells, "b"+cell(math.Floor(age/15), 0), strconv.FormatBool(age >= 60), cell(2*age, 0))
	}
	return append(cells, []string{"red", "green", "blue", "grey"}[row.colour], map[bool]string{true: "yes", false: "no"}[row.label])
}
