package neurorule

import (
	"maps"
	"reflect"
	"slices"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/formulas"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// What the first use of a formula costs, in conditions.
const (
	chargePerColumn = 1.0 // of a formula that was searched for
	chargeForSearch = 0.5 // once, since the best of many looks good by chance
	chargeIfGiven   = 0.2 // for each column of the user's own, or a prior's
)

// testable returns the task's features that a rule may test.
func (j *job) testable() (features []int) {
	for i := range j.Features {
		f := &j.Features[i]
		_, ordered := j.monotoneOf(i)
		priorTests := j.Goal.Prior != nil && !j.Goal.Points && f.Points != nil && slices.Contains(j.Goal.Prior.Tested(), i)
		if f.Type != ruleset.Date && (f.Points == nil || priorTests) && ordered {
			features = append(features, i)
		}
	}
	return features
}

// addColumns encodes features, and appends them to the columns and the rows.
func (j *job) addColumns(features []int) {
	if len(features) == 0 {
		return
	}
	added := encode.Fit(j.examples, features, j.coding)
	rules := ruleset.RuleSet{Features: j.Features}
	for i := range added {
		c := &added[i]
		c.Monotone, _ = j.monotoneOf(c.Feature)
		f := &j.Features[c.Feature]
		if !f.Derived() {
			continue
		}
		rules.Rules = []ruleset.Rule{{When: []ruleset.Test{{Feature: c.Feature, Kind: ruleset.NotIn}}}}
		c.Size = rules.Conditions() - 1
		switch {
		case c.Feature < j.given:
			c.Charge = chargeIfGiven * float64(c.Size)
		case f.Formula.Op.OnDates():
			c.Charge = chargePerColumn * float64(c.Size)
		default:
			c.Charge = chargePerColumn*float64(c.Size) + chargeForSearch
		}
	}
	j.appendColumns(added)
}

func (j *job) appendColumns(added []encode.Column) {
	if len(added) > 0 {
		j.columns = slices.Concat(j.columns, added)
		j.rows = j.rows.Beside(encode.Apply(added, j.examples.Table))
	}
}

// addFormulaColumns makes a feature and a column of each formula that is new,
// and that keeps the monotone columns' order. It changes nothing that a copy of the job shares.
func (j *job) addFormulaColumns(found []formulas.Proposal) {
	j.setFeatures(slices.Clip(j.Features), nil)
	var added []int
	j.coding.Fitted = maps.Collect(maps.All(j.coding.Fitted))
	for _, proposal := range found {
		formula := proposal.Formula
		if j.columnOf(formula) >= 0 || slices.ContainsFunc(added, func(i int) bool { return j.sameFormula(i, formula) }) {
			continue
		}
		at := len(j.Features)
		j.Features = append(j.Features, formulas.NewFeature(formula, j.examples))
		if _, ordered := j.monotoneOf(at); ordered {
			added = append(added, at)
			if proposal.Fitted {
				j.coding.Fitted[at] = proposal.Threshold
			}
		} else {
			j.Features = j.Features[:at]
		}
	}
	j.setFeatures(j.Features, added)
	j.addColumns(added)
}

// setFeatures gives the job a longer list of features, and works out the given
// ones for the examples.
func (j *job) setFeatures(features []ruleset.Feature, computed []int) {
	task, examples, rows, rules := *j.Task, *j.examples, *j.examples.Table, *j.result.Rules
	j.Task, j.examples, examples.Table, j.result.Rules = &task, &examples, &rows, &rules
	task.Features, examples.Features, rules.Features = features, features, features
	rows.Columns = slices.Concat(rows.Columns, make([]table.Column, len(features)-len(rows.Columns)))
	parallel.Each(len(computed), func(i int) { rows.Columns[computed[i]].Numbers = rows.Compute(&features[computed[i]]) })
}

// columnOf returns the column that holds a formula, or -1.
func (j *job) columnOf(formula *ruleset.Formula) int {
	return slices.IndexFunc(j.columns, func(c encode.Column) bool { return j.sameFormula(c.Feature, formula) })
}

func (j *job) sameFormula(feature int, formula *ruleset.Formula) bool {
	return reflect.DeepEqual(j.Features[feature].Formula, formula)
}

// encodeRows encodes any of the task's rows, and first works out the formulas
// that have been added.
func (j *job) encodeRows(columns []encode.Column, t *table.Table) encode.Rows {
	widened := &table.Table{Rows: t.Rows, Columns: slices.Concat(t.Columns, make([]table.Column, len(j.Features)-len(t.Columns)))}
	for _, c := range columns {
		if c.Feature >= j.given {
			widened.Columns[c.Feature].Numbers = widened.Compute(&j.Features[c.Feature])
		}
	}
	return encode.Apply(columns, widened)
}

// monotoneOf says which class a feature's rising must never count against. It
// returns false for a formula whose tests could break the goal either way.
func (j *job) monotoneOf(feature int) (m encode.Monotone, ordered bool) {
	for input, name := range j.Goal.Monotone {
		if name == "" {
			continue
		}
		direction, class := formulas.DirectionOf(j.Features, feature, input), slices.Index(j.Target.Classes, name)
		if len(j.Target.Classes) == 2 && class == 0 {
			direction, class = direction.Reversed(), 1
		}
		own := encode.Monotone{Class: class, Sign: 1}
		switch direction {
		case formulas.Still:
			continue
		case formulas.Down:
			own.Sign = -1
		}
		if direction == formulas.Either || m.Sign != 0 && m != own {
			return m, false
		}
		m = own
	}
	return m, true
}
