package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/featurename"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// readsFormat2 reports whether the extractor knows dates, formulas and points.
func (j *Job) readsFormat2() bool { return j.Extractor.Describe().RuleFormat >= 2 }

// addFormulas appends the user's own formulas to the features.
func (l *learner) addFormulas() error {
	for _, text := range l.Formulas {
		name, source, found := strings.Cut(text, "=")
		name = strings.TrimSpace(name)
		if !found || name == "" {
			return fmt.Errorf("%s %q: write it as NAME=FORMULA", setting.Formula, text)
		}
		rules := l.emptyRules()
		formula, err := rules.ParseFormula(source)
		if err != nil {
			return fmt.Errorf("%s %s: %w", setting.Formula, name, err)
		}
		rules.Features = append(slices.Clip(l.features), ruleset.FormulaFeature(name, formula))
		if err := rules.Validate(); err != nil {
			return fmt.Errorf("%s %s: %w", setting.Formula, name, err)
		}
		l.features = rules.Features
	}
	return nil
}

// adoptDerived returns the index of a prior's derived feature, already
// renumbered, among the learner's. It adds the feature unless the user has
// given the same again.
func (l *learner) adoptDerived(f ruleset.Feature) int {
	rules := l.emptyRules()
	if f.Formula != nil {
		text := rules.FormatFormula(f.Formula)
		same := func(other ruleset.Feature) bool {
			return other.Formula != nil && other.Decimals == f.Decimals && rules.FormatFormula(other.Formula) == text
		}
		if at := slices.IndexFunc(l.features, same); at >= 0 {
			l.features[at].ReasonCode, l.features[at].Reason = f.ReasonCode, f.Reason
			return at
		}
	}
	if f.Name != "" {
		f.Name = featurename.Free(f.Name, l.features)
	}
	l.features = append(l.features, f)
	return len(l.features) - 1
}

// offerFeatures readies the features and their columns for the extractor. Each
// gets a name, since only a named feature keeps its place in a rule file.
func (l *learner) offerFeatures() error {
	rows := *l.Data.Table
	rows.Derive(l.features)
	l.table, l.offered = &rows, slices.Clone(l.features)
	l.offeredTable = &table.Table{Rows: rows.Rows, Columns: slices.Clone(rows.Columns)}
	for i := range l.offered {
		f := &l.offered[i]
		if f.Name == "" {
			f.Name = featurename.Free("formula", l.offered)
		}
		f.ReasonCode, f.Reason = "", ""
		if l.Extractor.Describe().RuleFormat < 3 {
			f.Special = nil
		}
	}
	if l.goal.Prior != nil {
		l.goal.Prior.Features = l.offered
	}
	if l.readsFormat2() {
		if format := (&ruleset.RuleSet{Features: l.offered}).Format(); format > l.Extractor.Describe().RuleFormat {
			return fmt.Errorf("the extractor %s does not understand format %d, which the prior's points need; upgrade the plugin", l.Extractor.Describe().Name, format)
		}
		l.goal.Formulas, l.goal.Points = !l.FormulasOff && !l.Exact, l.Points
		return nil
	}
	if l.Points || len(l.Formulas) > 0 || l.goal.Prior != nil && l.goal.Prior.Format() > 1 {
		return fmt.Errorf("the extractor %s understands only format 1, which has no formulas and no points; upgrade the plugin", l.Extractor.Describe().Name)
	}
	l.offered = l.offered[:len(l.Data.Features)] // only locked rules have formulas
	l.offeredTable.Columns = l.offeredTable.Columns[:len(l.offered)]
	if l.goal.Prior != nil {
		l.goal.Prior.Features = l.offered
	}
	return nil
}

// adoptResult appends an extractor's rules, and the features that it derived, to
// the locked rules. It drops each derived feature that they do not need.
func (l *learner) adoptResult(rules, learned *ruleset.RuleSet) *ruleset.RuleSet {
	rules.Features = slices.Concat(l.features, learned.Features[len(l.offered):])
	rules.Rules, rules.Default = append(rules.Rules, learned.Rules...), learned.Default
	rules.Target.Score, rules.Target.Calibration = learned.Target.Score, learned.Target.Calibration
	rules = rules.Compact(0)
	// A scorecard that replaces the prior's takes over its name.
	if score := rules.ScoreFeature(); score >= 0 && l.Prior != nil && l.Prior.Target.Score != "" {
		if name := l.Prior.Target.Score; featurename.Free(name, rules.Features) == name {
			rules.Features[score].Name, rules.Target.Score = name, name
		}
	}
	return rules
}

func (l *learner) emptyRules() *ruleset.RuleSet {
	return &ruleset.RuleSet{Target: l.target, Features: l.features, Default: ruleset.Rule{ID: ruleset.DefaultID, Then: l.target.Classes[0]}}
}
