package encode

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

func fitOne(kind ruleset.Type, source table.Column, labels []int32) (*Column, Rows) {
	rows := len(source.Numbers) + len(source.Codes)
	if labels == nil {
		labels = make([]int32, rows)
	}
	e := &Examples{
		Features: []ruleset.Feature{{Type: kind}}, Table: &table.Table{Rows: rows, Columns: []table.Column{source}},
		Labels: labels, Weights: slices.Repeat([]float64{1}, rows), Classes: 2,
	}
	columns := Fit(e, []int{0}, Settings{Cuts: 62, Refined: true})
	return &columns[0], Apply(columns, e.Table)
}

func fitNumbers(numbers []float64, labels []int32) (*Column, Rows) {
	return fitOne(ruleset.Number, table.Column{Numbers: numbers}, labels)
}

func TestRoundest(t *testing.T) {
	for _, c := range [][3]float64{
		{38.2, 40.5, 40}, {74_000, 76_100, 75_000}, {-3, 0.1, 0}, {-0.37, -0.29, -0.3}, {2, 3, 3},
		{0.3, 0.30000000000000004, 0.30000000000000004}, {1e-30, 3.3e-30, 2e-30}, {799.9, 930, 800},
	} {
		if got := Ruler(0).Roundest(c[0], c[1]); got != c[2] {
			t.Errorf("Roundest(%v, %v) = %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestNeighbouringFloatsHaveBinsOfTheirOwn(t *testing.T) {
	_, rows := fitNumbers([]float64{0.3, 0.30000000000000004, math.NaN(), 0.3}, nil)
	if !slices.Equal(rows.Bins, []uint8{0, 1, 2, 0}) {
		t.Errorf("bins %v", rows.Bins)
	}
	if c, _ := fitNumbers([]float64{7, 7, 7}, nil); len(c.Cuts) != 0 {
		t.Errorf("a constant has cuts %v", c.Cuts)
	}
}

func TestRareNonZerosStayUsable(t *testing.T) {
	numbers := make([]float64, 40_000)
	for i := 0; i < len(numbers); i += 200 {
		numbers[i] = float64(100 + i)
	}
	if c, _ := fitNumbers(numbers, nil); len(c.Cuts) < 8 || c.Cuts[0].Least() > 100 {
		t.Errorf("cuts %v", c.Cuts)
	}
}

func TestRareClassGetsCutsInTheTail(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	numbers, labels := make([]float64, 50_000), make([]int32, 50_000)
	for i := range numbers {
		numbers[i] = 130 * random.ExpFloat64()
		if numbers[i] >= 800 {
			labels[i] = 1
		}
	}
	if c, _ := fitNumbers(numbers, labels); c.Cuts[len(c.Cuts)-8].Value < 800 {
		t.Errorf("few cuts in the tail: %v", c.Cuts)
	}
}

func manyCategories(label func(code int, random *rand.Rand) bool) *Column {
	var source table.Column
	for level := range 2000 {
		source.Levels = append(source.Levels, strconv.Itoa(level))
	}
	labels, random := make([]int32, 20_000), rand.New(rand.NewPCG(1, 1))
	for row := range labels {
		source.Codes = append(source.Codes, int32(row%2000))
		if label(row%2000, random) {
			labels[row] = 1
		}
	}
	c, _ := fitOne(ruleset.Category, source, labels)
	return c
}

func TestCategoriesPastTheLimitArePooledByClass(t *testing.T) {
	c := manyCategories(func(code int, _ *rand.Rand) bool { return code%7 == 0 })
	if c.Bins() > MaxBins || len(slices.Concat(c.Levels...)) != 2000 {
		t.Fatalf("%d bins hold %d categories", c.Bins(), len(slices.Concat(c.Levels...)))
	}
	for _, pool := range c.Levels {
		classes := map[bool]bool{}
		for _, level := range pool {
			code, _ := strconv.Atoi(level)
			classes[code%7 == 0] = true
		}
		if len(classes) > 1 {
			t.Errorf("the pool %v mixes the classes", pool)
		}
	}
}

func TestNoiseIsNotPooled(t *testing.T) {
	c := manyCategories(func(_ int, random *rand.Rand) bool { return random.IntN(3) == 0 })
	if c.Capped || len(slices.Concat(c.Levels...)) != MaxBins-2 {
		t.Errorf("%d categories have bins", len(slices.Concat(c.Levels...)))
	}
}

func TestStripesGetTheCutsThatTheyNeed(t *testing.T) {
	for stripes, capped := range map[int]bool{90: false, 240: false, 400: true} {
		numbers, labels := make([]float64, 24_000), make([]int32, 24_000)
		for row := range numbers {
			x := row * 7919 % (13 * stripes)
			numbers[row], labels[row] = float64(x), int32(x/13%2)
		}
		c, rows := fitNumbers(numbers, labels)
		classOf, mixed := map[uint8]int32{}, 0
		for row, bin := range rows.Bins {
			if class, seen := classOf[bin]; seen && class != labels[row] {
				mixed++
			}
			classOf[bin] = labels[row]
		}
		if c.Capped != capped || !capped && mixed > 0 {
			t.Errorf("%d stripes: capped is %v, and %d rows share a bin with the other class", stripes, c.Capped, mixed)
		}
	}
}

func TestAFullColumnHasRoomForAFittedThreshold(t *testing.T) {
	c := Column{Ordered: true}
	for value := range MaxBins - 2 {
		c.Cuts = append(c.Cuts, Cut{Value: float64(value)})
	}
	c.favour(0.5)
	c.addPriorCuts(nil)
	if c.Bins() != MaxBins || c.Cuts[1] != (Cut{Value: 0.5}) {
		t.Errorf("%d bins, starting with %v", c.Bins(), c.Cuts[:3])
	}
}

// A test made from bins must pass exactly the rows that are in those bins.
func TestBinsAndTestsAgree(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3),
		rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, 5e-324}))
	rapid.Check(t, func(t *rapid.T) {
		source := table.Column{Numbers: rapid.SliceOfN(number, 1, 300).Draw(t, "numbers")}
		c, rows := fitOne(ruleset.Number, source, nil)
		low := rapid.IntRange(0, c.Missing()-1).Draw(t, "low")
		bins := Span(low, rapid.IntRange(low+1, c.Bins()).Draw(t, "high"))
		test := c.Test(bins)
		if c.Passing(test) != bins || slices.ContainsFunc(c.Values, math.IsNaN) {
			t.Fatalf("%+v passes other bins, or a value in %v is NaN", test, c.Values)
		}
		for row, bin := range rows.Bins {
			if test.Passes(source.Value(row)) != bins.Has(int(bin)) {
				t.Fatalf("%+v at %v, in bin %d", test, source.Numbers[row], bin)
			}
		}
	})
}

func TestBinsFollowTheCutsAtEveryCount(t *testing.T) {
	values := []float64{math.Copysign(0, -1), math.Inf(-1), math.Inf(1), math.NaN(), math.SmallestNonzeroFloat64, -math.SmallestNonzeroFloat64}
	for x := -130.0; x < 130; x += 0.5 {
		values = append(values, x)
	}
	rows := &table.Table{Rows: len(values), Columns: []table.Column{{Numbers: values}}}
	for count := range MaxBins - 1 {
		c := Column{Ordered: true}
		for i := range count {
			c.Cuts = append(c.Cuts, Cut{Value: float64(i - count/2), Strict: count%3 == 0})
		}
		for row, bin := range Apply([]Column{c}, rows).Bins {
			want := sort.Search(count, func(i int) bool { return values[row] < c.Cuts[i].Least() })
			if math.IsNaN(values[row]) {
				want = c.Missing()
			}
			if int(bin) != want {
				t.Fatalf("%d cuts: %v is in bin %d, want %d", count, values[row], bin, want)
			}
		}
	}
}

func TestSortAboveIsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, mask := range []uint64{0, 1 << 63, 0xff << 30, math.MaxUint64} {
		keys := make([]uint64, 500)
		for i := range keys {
			keys[i] = random.Uint64()&mask>>20<<20 | uint64(i)
		}
		if want := slices.Sorted(slices.Values(keys)); !slices.Equal(sortAbove(keys, 20), want) {
			t.Errorf("keys within %x are out of order", mask)
		}
	}
}
