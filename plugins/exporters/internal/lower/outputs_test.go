package lower

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// An interpreter computes synthetic features from a derived record, with NaN for a missing value.
type interpreter struct {
	program *Program
	record  ruleset.Record
}

func (in interpreter) computeFeature(f *Feature) float64 {
	switch index := slices.Index(in.program.featuresByIndex, f); {
	case index >= 0:
		return ruleset.Ref(index).Value(in.record)
	case f.IsPoints():
		return f.Compute(in.record).Number
	}
	return in.computeExpression(f.Expression)
}

func (in interpreter) computeExpression(e *Expression) float64 {
	var operands [2]float64
	for i, arg := range e.Args {
		operands[i] = in.computeExpression(arg)
	}
	switch e.Op {
	case ruleset.OpNumber:
		return e.Number
	case ruleset.OpFeature:
		return in.computeFeature(e.Feature)
	case OpExp:
		return math.Exp(operands[0])
	}
	return e.Op.Apply(operands[0], operands[1])
}

func (in interpreter) rankByKeys(ranking Ranking) (codes []string) {
	keys := make([]float64, len(ranking))
	var indexes []int
	for i := range ranking {
		if keys[i] = in.computeExpression(ranking.GetSortKey(i)); keys[i] > 0 {
			indexes = append(indexes, i)
		}
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Compare(keys[b], keys[a]) })
	for _, i := range indexes[:min(len(indexes), MaxReasons)] {
		if !slices.Contains(codes, ranking[i].Code) {
			codes = append(codes, ranking[i].Code)
		}
	}
	return codes
}

func TestLoweredOutputsEqualTheReference(t *testing.T) {
	var rankedCount, clampedCount, severalBaselinesCount int
	for seed := range uint64(150) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 3, Features: 3 + int(seed%10), Formulas: int(seed % 3), Points: 30, Scaled: true})
		if seed%5 == 0 {
			rules.Target.Calibration.Slope *= 1000
		}
		engine, err := eval.New(rules)
		if err != nil {
			t.Fatal(err)
		}
		program := New(rules)
		program.DeriveOutputs(Outputs)
		if !program.probability.IsFinite {
			clampedCount++
		}
		if program.ranking != nil && slices.ContainsFunc(program.ranking.Ranking, func(r Reason) bool { return !r.Distance.IsPoints() }) {
			severalBaselinesCount++
		}
		for _, record := range rulesettest.Records(seed, rules, 100) {
			in, rule := interpreter{program, record}, program.Rules[rules.Match(record)]
			codes, _ := program.Result(rule, ReasonCodes).([]string)
			if f, isRanked := program.Result(rule, ReasonCodes).(*Feature); isRanked {
				codes = in.rankByKeys(f.Ranking)
				rankedCount++
			}
			if expected := engine.AppendReasonCodes(nil, record); !slices.Equal(codes, expected) {
				t.Fatalf("seed %d: reason codes are %q, expected %q for %v", seed, codes, expected, record)
			}
			probability := program.Result(rule, Probability)
			if f, isCalibrated := probability.(*Feature); isCalibrated {
				probability = in.computeFeature(f)
			}
			if expected, isKnown := rules.ProbabilityAt(rule.Position, in.computeFeature(program.Score)); isKnown != (probability != nil) || isKnown && probability != expected {
				t.Fatalf("seed %d: probability is %v, expected %v for %v", seed, probability, expected, record)
			}
		}
	}
	if rankedCount < 1000 || clampedCount < 10 || severalBaselinesCount < 10 {
		t.Errorf("too few cases: %d ranked records, %d clamped calibrations, %d cards with several baselines", rankedCount, clampedCount, severalBaselinesCount)
	}
}
