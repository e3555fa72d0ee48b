// Package formulas proposes features that are worked out from others: weighted
// sums read out of the pruned network, ratios, differences and products of two
// numbers, and the parts and spans of dates. Package refine judges which pay.
package formulas

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/internal/featurename"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset"
)

// mostMissing is the share of rows that may lack an operand. A formula is
// missing wherever any operand is.
const mostMissing = 0.1

// A Proposal is a formula for the search to try.
type Proposal struct {
	*ruleset.Formula
	Fitted    bool    // it is a weighted sum
	Threshold float64 // at which a fitted sum's two sides are equally likely
}

// NewFeature returns an unnamed feature for a formula, with enough decimal
// places that rounding hides no difference between the examples.
func NewFeature(formula *ruleset.Formula, e *encode.Examples) ruleset.Feature {
	const probes, digits = 64, 5
	f := ruleset.FormulaFeature("", formula)
	var values []float64
	record := make(ruleset.Record, len(e.Features))
	for row := 0; row < e.Table.Rows; row += 1 + e.Table.Rows/probes {
		for _, operand := range formula.Features() {
			record[operand] = e.Table.Columns[operand].Value(row)
		}
		if x := math.Abs(formula.Value(record)); x > 0 {
			values = append(values, x)
		}
	}
	if len(values) > 0 {
		slices.Sort(values)
		typical := values[len(values)/2]
		f.Decimals = min(ruleset.MaxDecimals, max(f.Decimals, digits-1-int(math.Floor(math.Log10(typical)))))
	}
	return f
}

// Name returns a name that says what a formula is, and that no feature has.
func Name(formula *ruleset.Formula, features []ruleset.Feature) string {
	stem := "weighted_sum"
	var operands []string
	for _, arg := range formula.Args {
		if arg.Op == ruleset.OpFeature {
			operands = append(operands, features[arg.Feature].Name)
		}
	}
	joiner := map[ruleset.Op]string{
		ruleset.OpAdd: "plus", ruleset.OpSubtract: "minus", ruleset.OpMultiply: "times", ruleset.OpDivide: "per", ruleset.OpDays: "to",
	}[formula.Op]
	switch {
	case len(operands) < len(formula.Args):
	case len(operands) == 1:
		stem = operands[0] + "_" + formula.Op.String()
	case formula.Op == ruleset.OpDays:
		stem = "days_" + operands[0] + "_to_" + operands[1]
	default:
		stem = operands[0] + "_" + joiner + "_" + operands[1]
	}
	return featurename.Free(stem, features)
}

// Snap moves a test's thresholds onto a formula's decimal places. The same
// values of the formula pass.
func Snap(t *ruleset.Test, decimals int) {
	snap := func(b *ruleset.Bound, up bool) {
		if !b.Limits() {
			return
		}
		rounded, place := ruleset.Round(b.Value, decimals), math.Pow10(-decimals)
		switch {
		case up && rounded < b.Value:
			rounded = ruleset.Round(rounded+place, decimals)
		case !up && rounded > b.Value:
			rounded = ruleset.Round(rounded-place, decimals)
		}
		b.Value = rounded
	}
	if t.Kind == ruleset.Within {
		snap(&t.Low, !t.Low.Open)
		snap(&t.High, t.High.Open)
	}
}

// isNumberInput reports whether a feature may be the operand of a found formula. Arithmetic on a special value would mean nothing.
func isNumberInput(f *ruleset.Feature) bool {
	return f.Type == ruleset.Number && !f.Derived() && len(f.Special) == 0
}
