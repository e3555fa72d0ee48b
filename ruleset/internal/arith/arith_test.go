package arith

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
)

var (
	operators = []ruleset.Op{
		ruleset.OpAdd, ruleset.OpAdd, ruleset.OpSubtract, ruleset.OpSubtract, ruleset.OpMultiply, ruleset.OpDivide,
		ruleset.OpMin, ruleset.OpMax, ruleset.OpAbs, ruleset.OpNegate,
	}
	numbers = []float64{0, 1, -1, 0.1, 0.2, 3, -7, 1e-7, 41, 640, 1e17, -1e17, 1e300, 5e-324, math.MaxFloat64, math.Inf(1), math.NaN()}
)

func randomFormula(random *rand.Rand, depth int) *ruleset.Formula {
	op := operators[random.IntN(len(operators))]
	switch {
	case depth == 0 && random.IntN(5) == 0:
		return ruleset.Constant(numbers[1+random.IntN(7)])
	case depth == 0:
		return ruleset.Ref(random.IntN(3))
	case op == ruleset.OpAbs || op == ruleset.OpNegate:
		return ruleset.Call(op, randomFormula(random, depth-1))
	}
	return ruleset.Call(op, randomFormula(random, depth-1), randomFormula(random, random.IntN(depth)))
}

// around returns a constraint that a value meets, often only just.
func around(random *rand.Rand, n Node, x float64) Constraint {
	if math.IsNaN(x) {
		return Constraint{Node: n, Missing: true}
	}
	v := []Interval{Point(x), {x, infinity}, {-infinity, x}, anything}[random.IntN(4)]
	return Constraint{Node: n, Ranges: []Interval{v}, Missing: random.IntN(4) == 0}
}

// Each problem is made from a record that solves it, so a refutation is a false proof.
func TestAProblemWithASolutionIsNeverRefuted(t *testing.T) {
	const trials = 3000
	solved := 0
	for seed := range uint64(trials) {
		random, s := rand.New(rand.NewPCG(seed, 1)), NewSystem()
		var constraints []Constraint
		var formulas []ruleset.Feature
		record := make(ruleset.Record, 3)
		for i := range record {
			x := numbers[random.IntN(len(numbers)-7*int(seed%2))]
			record[i], constraints = new(ruleset.Feature).Number(x), append(constraints, around(random, s.Variable(false), x))
		}
		for range 3 {
			f := ruleset.FormulaFeature("", randomFormula(random, 1+random.IntN(3)))
			n := s.Formula(&f, func(feature int) Node { return Node(feature) })
			formulas, constraints = append(formulas, f), append(constraints, around(random, n, ruleset.Round(f.Formula.Value(record), f.Decimals)))
		}
		pick := func(_ Node, v Interval, near float64) (float64, bool) { return v.Nearest(near), true }
		result := s.Solve(Problem{Constraints: constraints, Near: make([]float64, s.Len()), Pick: pick, Bisect: true, Limit: 1_000_000})
		if result.Impossible {
			t.Fatalf("seed %d: refuted, but %v solves it", seed, record)
		}
		if result.Values == nil {
			continue
		}
		solved++
		for i := range record {
			record[i] = new(ruleset.Feature).Number(result.Values[i])
		}
		for i, f := range formulas {
			if !constraints[len(record)+i].Allows(ruleset.Round(f.Formula.Value(record), f.Decimals)) {
				t.Fatalf("seed %d: %v is no solution", seed, record)
			}
		}
	}
	if solved < trials*95/100 {
		t.Errorf("only %d of %d were solved", solved, trials)
	}
}
