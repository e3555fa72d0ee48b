package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A FieldError is a column of a record that cannot be used. It names the
// column and never holds its value, so it is safe to log.
type FieldError struct {
	Column  string
	Problem string // such as "is absent" or "must be a number, not text"
}

func (e *FieldError) Error() string { return fmt.Sprintf("%q %s", e.Column, e.Problem) }

// Decide decides a record keyed by column, and allocates nothing. It reads
// only the columns that the rules use, and fails with a [*FieldError] on the
// first that is absent or has a value that [Engine.Value] refuses.
func (e *Engine) Decide(record map[string]any) (d Decision, err error) {
	var local stackFrame
	var digits digitBuffer
	f, loan := e.borrow(local.frame())
	defer e.giveBack(loan)
	for i := range e.inputs {
		a := &e.inputs[i]
		given, present := record[a.column]
		if !present && !e.settings.absentIsMissing {
			return Decision{}, e.Absent(a.feature, slices.Collect(maps.Keys(record)))
		}
		v, problem := a.convert(given, digits[:0])
		if problem != "" {
			return Decision{}, &FieldError{a.column, problem}
		}
		f.set(a, v)
	}
	e.decide(f, &d)
	return d, nil
}

// DecideRecord decides a record that has a value for each of the rule set's
// inputs, and allocates nothing. It is for callers that read a format of
// their own, with [Engine.Value] and [Engine.Absent].
func (e *Engine) DecideRecord(record ruleset.Record) (d Decision) {
	var local stackFrame
	f, loan := e.borrow(local.frame())
	defer e.giveBack(loan)
	for i := range e.inputs {
		f.set(&e.inputs[i], record[e.inputs[i].feature])
	}
	e.decide(f, &d)
	return d
}

// Record returns what a record keyed by column means, or the error that
// [Engine.Decide] would. Inputs that the rules do not use are missing.
func (e *Engine) Record(values map[string]any) (ruleset.Record, error) {
	record := make(ruleset.Record, len(e.rules.Features))
	for i := range e.inputs {
		a := &e.inputs[i]
		given, present := values[a.column]
		if !present && !e.settings.absentIsMissing {
			return nil, e.Absent(a.feature, slices.Collect(maps.Keys(values)))
		}
		var err error
		if record[a.feature], err = e.Value(a.feature, given); err != nil {
			return nil, err
		}
	}
	return e.rules.Derive(record), nil
}

// Value returns what a Go value means in a feature, or a [*FieldError].
//
// A number takes any integer or float type and json.Number; a float32 is the
// decimal that it prints as. A category takes a string, or a whole number for
// its digits. A boolean takes a bool, and a date ISO 8601 text or a time.Time.
// Named types, pointers and structs shaped like sql.NullString stand for what
// they hold. Missing are nil, a nil pointer, a struct that is not Valid, NaN,
// empty text, the zero time, the feature's `missing` entries, and any value of
// an input that the rules do not use.
func (e *Engine) Value(feature int, given any) (ruleset.Value, error) {
	a := e.axisOf[feature]
	if a == nil {
		return ruleset.Value{}, nil
	}
	v, problem := a.convert(given, nil)
	if problem != "" {
		return ruleset.Value{}, &FieldError{a.column, problem}
	}
	switch c := a.cell(v); {
	case c == missingCell:
		return ruleset.Value{}, nil
	case a.texts != nil && c != otherCell:
		v.Text = a.texts[c]
	}
	return v, nil
}

// Absent returns the [*FieldError] for a record that has the given keys and
// lacks a feature's column, or nil where the engine allows that.
func (e *Engine) Absent(feature int, keys []string) error {
	a := e.axisOf[feature]
	if a == nil || e.settings.absentIsMissing {
		return nil
	}
	if key := e.misspelling(a, keys); key != "" {
		return &FieldError{a.column, fmt.Sprintf("is absent, but the record has %q", key)}
	}
	return &FieldError{a.column, "is absent; a missing value is given as null (nil in Go)"}
}

// misspelling returns a key that was likely meant for an axis's column.
func (e *Engine) misspelling(a *axis, keys []string) string {
	const mostKeys = 200 // comparing is slow, and a record may be huge
	for _, key := range slices.Sorted(slices.Values(keys[:min(len(keys), mostKeys)])) {
		isKey := func(f ruleset.Feature) bool { return f.Column == key }
		near := key == e.rules.Features[a.feature].Name || phrase.DidYouMean(a.column, []string{key}) != ""
		if near && !slices.ContainsFunc(e.rules.Features, isKey) {
			return key
		}
	}
	return ""
}

// Unseen reports whether a value is a category that the feature's `values` do
// not list.
func (e *Engine) Unseen(feature int, v ruleset.Value) bool {
	a := e.axisOf[feature]
	return a != nil && a.listed && a.cell(v) == otherCell
}
