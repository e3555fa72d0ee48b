package report

import (
	"io"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/reservoir"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
	"github.com/neurorule/nrhost/ruleset/table"
)

func measure(t testing.TB, rules *ruleset.RuleSet, batches ...*input.Batch) *Report {
	t.Helper()
	r, err := Measure(rules, func(_ *ruleset.RuleSet, each func(*input.Batch) error) error {
		for _, batch := range batches {
			if err := each(batch); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func write(t *testing.T, r *Report, about About) string {
	t.Helper()
	var page strings.Builder
	if err := r.Write(&page, about); err != nil {
		t.Fatal(err)
	}
	if broken := regexp.MustCompile(`.{0,60}(="[^"]*(NaN|Inf)\b|ZgotmplZ|%!).{0,20}`).FindString(withoutScripts(page.String())); broken != "" {
		t.Errorf("the page holds %s", broken)
	}
	return page.String()
}

func withoutScripts(page string) string {
	before, _, _ := strings.Cut(page, "<script")
	return before
}

func twoRules() *ruleset.RuleSet {
	return &ruleset.RuleSet{
		Target:   ruleset.Target{Column: "y", Classes: []string{"no", "yes"}},
		Features: []ruleset.Feature{{Name: "x", Column: "x", Type: ruleset.Number}},
		Rules: []ruleset.Rule{
			{ID: "r1", When: []ruleset.Test{ruleset.Interval(0, 1, 3)}, Then: "yes"},
			{ID: "r2", When: []ruleset.Test{ruleset.Interval(0, 8, math.Inf(1))}, Then: "yes"},
		},
		Default: ruleset.Rule{ID: ruleset.DefaultID, Then: "no"},
	}
}

func numbers(values []float64, labels ...int32) *input.Batch {
	if labels == nil {
		labels = make([]int32, len(values))
	}
	return &input.Batch{Table: &table.Table{Rows: len(values), Columns: []table.Column{{Numbers: values}}}, Labels: labels}
}

func TestGrowthAndDistribution(t *testing.T) {
	rules := twoRules()
	p := measure(t, rules, numbers([]float64{0, 1, 2, 3, 4, 5, 6, 8, 9, math.NaN()}, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0)).view(About{})
	var tips []string
	for _, point := range p.Growth.Points {
		tips = append(tips, point.Tip)
	}
	if want := []string{"the default alone: 70.0%", "up to r1, 2 conditions: 90.0%", "up to r2, 3 conditions: 70.0%"}; !slices.Equal(tips, want) {
		t.Errorf("the curve is %q", tips)
	}
	d := p.Distributions[0]
	if !slices.Equal(d.Thresholds, []string{"1", "3", "8"}) || d.Missing != 0.1 || p.Form.Fields[0].Start != "4" || len(d.Histogram.Bars) != 9 {
		t.Errorf("the distribution is %+v", d)
	}
	if cut, bin := d.Histogram.Cuts[1], d.Histogram.Bars[3]; math.Abs(cut.X-bin.X) > 1e-9 || bin.Parts[0].Class != "no" {
		t.Errorf("the threshold 3 is at %v, and the bin of 3 is %+v", cut.X, bin)
	}
	if rules.Rules[0].Counts != nil {
		t.Error("the caller's rules were changed")
	}
}

func TestWeightOfThreeIsThreeRows(t *testing.T) {
	batch := numbers([]float64{0, 2, 9}, 0, 1, 0)
	batch.Weights = []float64{1, 3, 1}
	weighted := measure(t, twoRules(), batch).view(About{})
	repeated := measure(t, twoRules(), numbers([]float64{0, 2, 2, 2, 9}, 0, 1, 1, 1, 0)).view(About{})
	figures := func(p *view) []any { return []any{p.Growth, p.Matrix, p.Distributions[0].Histogram} }
	if !reflect.DeepEqual(figures(weighted), figures(repeated)) {
		t.Errorf("weighted: %+v\nrepeated: %+v", figures(weighted), figures(repeated))
	}
}

func TestSampleIsBoundedAndEven(t *testing.T) {
	sorted := make([]float64, 10*reservoir.Size)
	for i := range sorted {
		sorted[i] = float64(i)
	}
	r := measure(t, twoRules(), numbers(sorted[:1000]), numbers(sorted[1000:]))
	late := 0
	for _, row := range r.sample.rows {
		if row.values[0].Number >= sorted[len(sorted)/2] {
			late++
		}
	}
	if len(r.sample.rows) != reservoir.Size || math.Abs(float64(late)/reservoir.Size-0.5) > 0.02 {
		t.Errorf("%d rows are kept, %d of them from the second half", len(r.sample.rows), late)
	}
	if page := write(t, r, About{}); !strings.Contains(page, "sample of 20,000 rows") || !strings.Contains(page, "200,000 rows") {
		t.Error("the page does not give both numbers of rows")
	}
}

func TestAwkwardColumnsAreDrawn(t *testing.T) {
	inf := math.Inf(1)
	for _, values := range [][]float64{
		{0}, {5, 5}, {0.1}, {math.NaN()}, {inf}, {-inf, inf}, {-math.MaxFloat64, math.MaxFloat64}, {5e-324, 1e-320},
		{0.3, 0.30000000000000004}, {1e18, 1e18 + 256}, {-1e15, -1e15 + 1}, append(make([]float64, 995), 1, 2, 3, 400, 5000),
	} {
		r := measure(t, twoRules(), numbers(values))
		write(t, r, About{})
		if h := r.view(About{}).Distributions[0].Histogram; !math.IsNaN(values[0]) && (len(h.Bars) == 0 || h.Bars[0].Width < 2) {
			t.Errorf("%v is drawn as %+v", values[len(values)-1], h)
		}
	}
}

func TestRandomRulesGiveTheSamePageTwice(t *testing.T) {
	for seed := range uint64(12) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: int(seed * seed), Awkward: true, Formulas: int(seed % 3), Dates: int(seed % 2), Points: int(seed % 4)})
		batch := &input.Batch{Table: rulesettest.Table(rules, rulesettest.Records(seed, rules, 300))}
		for row := range 300 {
			batch.Labels, batch.Weights = append(batch.Labels, int32(row%len(rules.Target.Classes))), append(batch.Weights, float64(row%7)/3)
		}
		if first, second := write(t, measure(t, rules, batch), About{}), write(t, measure(t, rules, batch), About{}); first != second {
			t.Errorf("seed %d: the pages differ", seed)
		}
	}
}

func TestManyClassesListTheirMistakes(t *testing.T) {
	rules := twoRules()
	for i := range 100 {
		rules.Target.Classes = append(rules.Target.Classes, "class "+figure.Count(i))
	}
	r := measure(t, rules, numbers([]float64{0, 2, 2, 2}, 0, 5, 50, 50))
	if got := r.view(About{}).Mistakes; len(got) != 2 || got[0] != (confusion{"class 48", "yes", 2, 1}) {
		t.Errorf("the mistakes are %+v", got)
	}
	if page := write(t, r, About{}); strings.Contains(page, `<table class="matrix`) {
		t.Error("the page has a matrix")
	}
}

func TestNetworkKeepsItsStrongestLinks(t *testing.T) {
	network := &plugins.Network{Hidden: 5, Pruning: []plugins.PruningStep{{Links: 4000, Accuracy: 1}, {Links: 700, Accuracy: 0.9}, {}}}
	for i := range 700 {
		network.Inputs = append(network.Inputs, "<b>"+figure.Count(i))
		network.Links = append(network.Links, plugins.Link{From: i, To: i % 5, Weight: -float64(i)})
	}
	r := measure(t, twoRules(), numbers([]float64{1}))
	page := write(t, r, About{TrainingRows: 1, Network: network})
	for text, want := range map[string]bool{
		"&lt;b&gt;660<": true, "&lt;b&gt;659<": false, "Only 40 links": true, "700 links: 90.0%": true,
	} {
		if strings.Contains(page, text) != want {
			t.Errorf("the page has %q: %v", text, !want)
		}
	}
	write(t, r, About{Network: &plugins.Network{}})
}

func TestNetworkInputsOfOneNameAreOneUnit(t *testing.T) {
	d := draw(&plugins.Network{
		Inputs: []string{"mail", "x", "mail"}, Hidden: 2,
		Links: []plugins.Link{{From: 0, Weight: 1}, {From: 1, Weight: 2}, {From: 2, Weight: -3}, {From: 2, To: 1, Weight: 0.5}},
	}, nil)
	var weights []string
	for _, l := range d.Links {
		weights = append(weights, l.Weight)
	}
	if !slices.Equal(d.Inputs, []string{"mail", "x"}) || !slices.Equal(weights, []string{"-3", "2", "0.5"}) {
		t.Errorf("got the inputs %q and the weights %q", d.Inputs, weights)
	}
}

func BenchmarkMeasure(b *testing.B) {
	rules := rulesettest.Rules(1, rulesettest.Options{Rules: 30})
	batch := &input.Batch{Table: rulesettest.Table(rules, rulesettest.Records(1, rules, 4000)), Labels: make([]int32, 4000)}
	batches := slices.Repeat([]*input.Batch{batch}, 250)
	b.ReportAllocs()
	for b.Loop() {
		if err := measure(b, rules, batches...).Write(io.Discard, About{}); err != nil {
			b.Fatal(err)
		}
	}
}
