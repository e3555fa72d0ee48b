package formulas

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/neurorule/nrhost/ruleset"
)

func TestSnapPassesTheSameValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bound := func(name string) ruleset.Bound {
			return ruleset.Bound{Value: float64(rapid.IntRange(-3000, 3000).Draw(t, name)) / 1e4, Open: rapid.Bool().Draw(t, name+" is open")}
		}
		before := ruleset.Test{Low: bound("low"), High: bound("high")}
		after := before
		Snap(&after, 2)
		for hundredths := -35.0; hundredths <= 35; hundredths++ {
			v := ruleset.Value{Present: true, Number: hundredths / 100}
			if before.Passes(v) != after.Passes(v) || after.Low.Value != ruleset.Round(after.Low.Value, 2) {
				t.Fatalf("%+v became %+v, which differs at %v", before, after, v.Number)
			}
		}
	})
}

func TestDirectionOf(t *testing.T) {
	number := func(name string, low, high float64) ruleset.Feature {
		return ruleset.Feature{Name: name, Column: name, Type: ruleset.Number, Range: &ruleset.Range{Min: low, Max: high}}
	}
	inputs := []ruleset.Feature{number("x", 1, 9), number("count", 0, 5), number("change", -1, 1)}
	for _, c := range []struct {
		formula string
		input   int
		want    Direction
	}{
		{"count - 2 * x", 0, Down}, {"count / x", 0, Down}, {"x / count", 0, Up}, {"x / count", 1, Either}, {"x * change", 0, Either},
		{"x * change", 2, Up}, {"abs(change)", 2, Either}, {"-max(x, count)", 0, Down}, {"count + 1", 0, Still}, {"x - x * count", 0, Either},
	} {
		rules := ruleset.RuleSet{Features: inputs}
		formula, err := rules.ParseFormula(c.formula)
		if err != nil {
			t.Fatal(err)
		}
		if got := DirectionOf(append(inputs[:3:3], ruleset.FormulaFeature("f", formula)), 3, c.input); got != c.want {
			t.Errorf("%s moves %v with %s, want %v", c.formula, got, inputs[c.input].Name, c.want)
		}
	}
}

func TestEliminationKeepsTheTermsThatMatter(t *testing.T) {
	r := &regression{columns: make([][]float64, 8)}
	for row := range 500 {
		for c := range r.columns {
			r.columns[c] = append(r.columns[c], math.Sin(float64((row+1)*(2*c+3)*(c+7))))
		}
		r.targets = append(r.targets, 1/(1+math.Exp(r.columns[5][row]-3*r.columns[2][row])))
		r.weights = append(r.weights, 10)
	}
	path := r.path(4)
	two := path[len(path)-2]
	if len(path) != 4 || two.terms[0] != 2 || two.terms[1] != 5 || math.Abs(two.weights[0]-3) > 0.05 || math.Abs(two.weights[1]+1) > 0.05 {
		t.Errorf("%d fits; that of two terms has %v at %v", len(path), two.terms, two.weights)
	}
}
