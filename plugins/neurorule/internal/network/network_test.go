package network

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

var testPenalty = Penalty{Bounded: 0.3, Square: 0.3, Absolute: 2, Smooth: 0.5}

// testProblem has numbers and categories, some missing, and a class that
// depends on the first of each.
func testProblem(numbers, categories, classes, rows int) (*Network, *Data) {
	random := rand.New(rand.NewPCG(1, 2))
	var columns []encode.Column
	for range numbers {
		c := encode.Column{Ordered: true, Cuts: make([]encode.Cut, 40)}
		for bin := range c.Missing() {
			c.Values = append(c.Values, float64(bin))
		}
		columns = append(columns, c)
	}
	for range categories {
		columns = append(columns, encode.Column{Levels: make([][]string, 9)})
	}
	table := encode.Rows{Width: len(columns)}
	labels := make([]int32, rows)
	for row := range labels {
		for c := range columns {
			table.Bins = append(table.Bins, uint8(random.IntN(columns[c].Bins())))
		}
		labels[row] = int32((int(table.Row(row)[0])/14 + int(table.Row(row)[numbers])/6) % classes)
	}
	data := NewData(table, labels, slices.Repeat([]float64{1}, rows), random)
	return New(columns, classes, Units, data, random), data
}

func TestVectorKernelsMatchPortableOnes(t *testing.T) {
	vector, ok := vectorKernels()
	if !ok {
		t.Skip("this CPU runs the portable kernels")
	}
	for _, classes := range []int{2, 3, 4, 19} {
		n, data := testProblem(3, 2, classes, 500)
		n.Input[1][7], n.Input[2][Slope], n.Input[3][2] = Vector{}, Vector{}, Vector{}
		if classes == 4 { // no column is left
			for _, links := range n.Input {
				clear(links)
			}
		}
		fast, slow := newTrainer(n, data, testPenalty, 64), newTrainer(n, data, testPenalty, 64)
		fast.kernels, slow.kernels = vector, &portable
		for i, rows := range []int{64, 64, 37, 8, 1} {
			for _, tr := range []*trainer{fast, slow} {
				tr.step(data.draws[64*i:][:rows], data.labels[64*i:][:rows], &adamStep{0.02, 8, 0.3, 0.2})
			}
			for name, pair := range map[string][2][]Vector{
				"hidden": {fast.hidden[:rows], slow.hidden[:rows]}, "gradient": {fast.gradient, slow.gradient},
				"weights": {fast.weights, slow.weights}, "table": {fast.table, slow.table},
				"moments": {flat(fast.moments), flat(slow.moments)}, "sums": {fast.sums, slow.sums},
			} {
				for v := range pair[0] {
					for u, got := range pair[0][v] {
						if want := pair[1][v][u]; !(math.Abs(float64(got-want)) <= 2e-4*(1+math.Abs(float64(want)))) {
							t.Fatalf("%d classes, step %d: %s[%d][%d] is %v, want %v", classes, i, name, v, u, got, want)
						}
					}
				}
			}
		}
	}
}

func flat(pairs [][2]Vector) (vectors []Vector) {
	for _, pair := range pairs {
		vectors = append(vectors, pair[:]...)
	}
	return vectors
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for _, classes := range []int{2, 3} {
		n, data := testProblem(1, 1, classes, 150)
		f := newObjective(n, data, testPenalty)
		x := f.point()
		want := fd.Gradient(nil, f.evaluate, x, &fd.Settings{Formula: fd.Central, Step: 4e-3})
		f.evaluate(x)
		if slices.Max(f.slope) < 1 {
			t.Fatal("the gradient is too flat to test")
		}
		for k, got := range f.slope {
			if math.Abs(got-want[k]) > 0.02+0.005*math.Abs(want[k]) {
				t.Errorf("%d classes, weight %d: gradient %v, by differences %v", classes, f.free[k], got, want[k])
			}
		}
	}
}

func TestTanhIsClose(t *testing.T) {
	for x := float32(-12); x < 12; x += 0.01 {
		if got := tanh(x); math.Abs(float64(got)-math.Tanh(float64(x))) > 1e-4 || got < -1 || got > 1 {
			t.Fatalf("tanh(%v) = %v", x, got)
		}
	}
}

func TestTrainingLearnsAndCutLinksStayCut(t *testing.T) {
	n, data := testProblem(2, 2, 3, 2000)
	n.Input[1] = make([]Vector, len(n.Input[1]))
	n.Input[0][5][3] = 0
	n.Train(t.Context(), data, testPenalty, Schedule{1500, 64, 0.08}, rand.New(rand.NewPCG(3, 4)))
	trained := n.Predictor().Fit(data)
	n.Polish(t.Context(), data, Penalty{Square: 0.01}, 50)
	polished := n.Predictor().Fit(data)
	if trained.Accuracy < 0.98 || polished.Loss >= trained.Loss {
		t.Errorf("trained %+v, polished %+v", trained, polished)
	}
	if slices.Contains(n.Linked(), 1) || n.Input[0][5][3] != 0 {
		t.Error("a cut link came back")
	}
}

func TestSeededUnitIsItsRule(t *testing.T) {
	n, data := testProblem(2, 2, 2, 300)
	conditions := []encode.Condition{{Column: 0, Bins: encode.Span(10, 30)}, {Column: 2, Bins: encode.Span(0, 5)}}
	n.Seed(4, conditions, 1)
	for row, hidden := range n.Predictor().Hidden(data.rows) {
		bins := data.rows.Row(row)
		if want := conditions[0].Bins.Has(int(bins[0])) && conditions[1].Bins.Has(int(bins[2])); (hidden[4] > 0) != want {
			t.Fatalf("row %v: activation %v", bins, hidden[4])
		}
	}
}

func TestAblationMatchesANetworkWithoutTheColumn(t *testing.T) {
	for _, classes := range []int{2, 3} {
		n, data := testProblem(2, 2, classes, 701)
		n.Train(t.Context(), data, testPenalty, Schedule{200, 64, 0.08}, rand.New(rand.NewPCG(3, 4)))
		ablation := n.Ablate(data)
		for _, c := range []int{2, 0} {
			foreseen := ablation.LossWithout(c)
			ablation.Drop(c)
			clear(n.Input[c])
			want := n.Predictor().Fit(data).Loss
			if math.Abs(foreseen-want) > 1e-3*want || math.Abs(ablation.Loss()-want) > 1e-3*want {
				t.Errorf("%d classes, without column %d: %v before the drop and %v after, want %v", classes, c, foreseen, ablation.Loss(), want)
			}
		}
	}
}

func TestVariantsGetTheOutputsOfWholeRows(t *testing.T) {
	n, data := testProblem(2, 2, 3, 100)
	n.PairLinks(0)
	variations := []Variation{{0, []int32{0, 7, 8, 40, 41}}, {3, []int32{10, 2}}}
	row, variants := data.rows.Row(5), encode.Rows{Width: 4}
	for _, v := range variations {
		for _, bin := range v.Bins {
			variants.Bins = append(variants.Bins, row...)
			variants.Row(variants.Len() - 1)[v.Column] = uint8(bin)
		}
	}
	var got []float32
	n.Predictor().Vary(row, variations, func(outputs []float32) { got = append(got, outputs...) })
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }
	if want := n.Predictor().Outputs(variants); !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// BenchmarkStep times one training step on a table shaped like a census's.
func BenchmarkStep(b *testing.B) {
	run := func(name string, k *kernels) {
		b.Run(name, func(b *testing.B) {
			n, data := testProblem(6, 8, 2, 1<<14)
			tr := newTrainer(n, data, testPenalty, batchRows)
			tr.kernels = k
			const batch = 128
			for first := 0; b.Loop(); first = (first + batch) % len(data.draws) {
				tr.step(data.draws[first:][:batch], data.labels[first:][:batch], &adamStep{0.01, 256, 0.1, 0.01})
			}
		})
	}
	run("portable", &portable)
	if vector, ok := vectorKernels(); ok {
		run("vector", vector)
	}
}
