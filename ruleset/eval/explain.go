package eval

import (
	"slices"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// Explain says why a record is decided as it is, and the smallest changes that
// would alter that. The changes leave alone the columns in fixed. It reads the
// record as [Engine.Decide] does, and takes far longer.
func (e *Engine) Explain(values map[string]any, fixed ...string) (*analysis.Explanation, error) {
	record, err := e.Record(values)
	if err != nil {
		return nil, err
	}
	return e.ExplainRecord(record, fixed...)
}

// ExplainRecord is [Engine.Explain] for a record as [Engine.DecideRecord] takes it.
func (e *Engine) ExplainRecord(record ruleset.Record, fixed ...string) (*analysis.Explanation, error) {
	features := make([]int, len(fixed))
	for i, column := range fixed {
		features[i] = slices.IndexFunc(e.rules.Features, func(f ruleset.Feature) bool { return f.Column == column })
		if features[i] < 0 {
			return nil, e.unknownColumn(column)
		}
	}
	return e.explainer().Explain(record, features), nil
}

// ReasonCodes returns the up to four codes of the reasons for an adverse decision, the
// strongest first. It reads the record as [Engine.Decide] does, and needs no search.
func (e *Engine) ReasonCodes(values map[string]any) ([]string, error) {
	record, err := e.Record(values)
	if err != nil {
		return nil, err
	}
	return e.AppendReasonCodes(nil, record), nil
}

// AppendReasonCodes is [Engine.ReasonCodes] for a record as [Engine.DecideRecord] takes it.
func (e *Engine) AppendReasonCodes(codes []string, record ruleset.Record) []string {
	return e.explainer().AppendReasonCodes(codes, record)
}

func (e *Engine) unknownColumn(column string) error {
	columns := make([]string, len(e.rules.Features))
	for i, f := range e.rules.Features {
		columns[i] = f.Column
	}
	return &FieldError{column, "cannot be fixed, as the rules have no such column" + phrase.DidYouMean(column, columns)}
}
