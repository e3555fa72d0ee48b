// Package rulejson writes rules as JSON with their tests and formulas parsed,
// so that a program in any language can run or translate them.
package rulejson

import (
	"bytes"
	_ "embed"
	"encoding/json"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// Schema is the JSON Schema of what [Marshal] writes.
//
//go:embed schema.json
var Schema string

type document struct {
	Format  int       `json:"format"`
	Name    string    `json:"name,omitempty"`
	Version string    `json:"version,omitempty"`
	Target  target    `json:"target"`
	Outputs []string  `json:"outputs"`
	Inputs  []input   `json:"inputs"`
	Derived []derived `json:"derived"`
	Rules   []rule    `json:"rules"`
	Default rule      `json:"default"`
}

type target struct {
	Column   string   `json:"column"`
	Classes  []string `json:"classes"`
	Positive string   `json:"positive,omitempty"`
	Score    string   `json:"score,omitempty"`

	ScoreOrder  string               `json:"score_order,omitempty"`
	Calibration *ruleset.Calibration `json:"calibration,omitempty"`
}

type input struct {
	Name         string            `json:"name"`
	Column       string            `json:"column"`
	Type         ruleset.Type      `json:"type"`
	MissingTexts []string          `json:"missing_texts,omitempty"`
	MissingCodes []float64         `json:"missing_codes,omitempty"`
	Aliases      map[string]string `json:"aliases,omitempty"`
	Special      []float64         `json:"special,omitempty"`
	featureReason
}

type featureReason struct {
	ReasonCode string `json:"reason_code,omitempty"`
	Reason     string `json:"reason,omitempty"`
}

type derived struct {
	Name     string `json:"name"`
	Formula  any    `json:"formula,omitempty"`
	Decimals *int   `json:"decimals,omitempty"`
	Base     int    `json:"base,omitempty"`
	Points   []item `json:"points,omitzero"`
	featureReason
}

type item struct {
	ID     string `json:"id"`
	When   []test `json:"when"`
	Add    int    `json:"add"`
	Reason string `json:"reason,omitempty"`
}

type rule struct {
	ID           string  `json:"id"`
	When         []test  `json:"when"`
	Then         string  `json:"then"`
	Reason       string  `json:"reason,omitempty"`
	Counts       []int64 `json:"counts,omitempty"`
	Confidence   any     `json:"confidence,omitempty"`
	Probability  any     `json:"probability,omitempty"`
	IsCalibrated bool    `json:"calibrated,omitempty"`
}

type test struct {
	Feature     string       `json:"feature"`
	Comparisons []comparison `json:"comparisons"`
	OrMissing   bool         `json:"or_missing"`
}

type comparison struct {
	Op    string `json:"op"`
	Value any    `json:"value"`
}

// Marshal writes valid rules. Without outputs, it names the default ones. The
// version may be empty.
func Marshal(rules *ruleset.RuleSet, outputs []string, version string) ([]byte, error) {
	p := lower.New(rules)
	doc := document{
		Format: getFormat(p), Name: rules.Name, Version: version, Outputs: outputs,
		Target: newTarget(&rules.Target),
		Inputs: each(p.Inputs, newInput), Derived: each(p.Derived, newDerived),
	}
	if outputs == nil {
		doc.Outputs = p.DefaultOutputs()
	}
	all := each(p.Rules, func(r lower.Rule) rule {
		converted := rule{
			ID: r.ID, When: each(r.Tests, newTest), Then: r.Then, Reason: r.Reason, Counts: r.Counts,
			Confidence: p.Result(r, lower.Confidence), IsCalibrated: rules.IsCalibrated(r.Position),
		}
		if !converted.IsCalibrated {
			converted.Probability = p.Result(r, lower.Probability)
		}
		return converted
	})
	doc.Rules, doc.Default = all[:len(all)-1], all[len(all)-1]
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(doc)
	return text.Bytes(), err
}

// getFormat returns 2 only if a reader of format 1, which ignores the other keys, would compute a wrong output.
func getFormat(p *lower.Program) int {
	if p.Source.Target.Calibration != nil || p.Has(func(f *lower.Feature) bool { return f.Base != 0 }) {
		return 2
	}
	return 1
}

func newTarget(t *ruleset.Target) target {
	converted := target{Column: t.Column, Classes: t.Classes, Positive: t.Positive, Score: t.Score, Calibration: t.Calibration}
	if t.Descending {
		converted.ScoreOrder = ruleset.Descending
	}
	return converted
}

func newInput(f *lower.Feature) input {
	aliases := map[string]string{}
	for _, alias := range f.Aliases {
		aliases[alias.Spelling] = alias.Value
	}
	return input{f.Name, f.Column, f.Type, f.Missing, f.Codes, aliases, f.Special, featureReason{f.ReasonCode, f.Reason}}
}

func newDerived(f *lower.Feature) derived {
	if f.IsPoints() {
		return derived{Name: f.Name, Base: f.Base, Points: each(f.Items, func(i lower.Item) item { return item{i.ID, each(i.Tests, newTest), i.Add, i.Reason} })}
	}
	return derived{Name: f.Name, Formula: newFormula(f.Expression), Decimals: &f.Decimals, featureReason: featureReason{f.ReasonCode, f.Reason}}
}

func newFormula(e *lower.Expression) any {
	switch e.Op {
	case ruleset.OpNumber:
		return map[string]any{"number": e.Number}
	case ruleset.OpFeature:
		return map[string]any{"feature": e.Feature.Name}
	}
	call := struct {
		Op   string `json:"op"`
		Args []any  `json:"args"`
	}{e.Op.String(), each(e.Args, newFormula)}
	if e.Op == ruleset.OpNegate {
		call.Op = "negate"
	}
	return call
}

func newTest(t lower.Test) test {
	comparisons := each(t.Bounds, func(b lower.Bound) comparison { return comparison{b.Operator, b.Threshold} })
	if t.Only {
		comparisons = append(comparisons, comparison{"in", append([]any{}, t.Values...)})
	} else if len(t.Values) > 0 {
		comparisons = append(comparisons, comparison{"not in", t.Values})
	}
	return test{t.Feature.Name, comparisons, t.OrMissing}
}

// each never returns nil, which JSON would write as null.
func each[T, U any](values []T, convert func(T) U) []U {
	converted := make([]U, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}
