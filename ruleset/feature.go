package ruleset

import (
	"math"
	"slices"
	"strconv"
	"time"
)

// Type is the kind of value that a feature holds.
type Type string

// The types of feature.
const (
	Number   Type = "number"
	Category Type = "category"
	Boolean  Type = "boolean"
	Date     Type = "date" // see [DateOf]
)

// The texts that stand for a Boolean feature's values in a [Value] and a [Test].
const (
	False = "false"
	True  = "true"
)

// A Feature is a value that rules may test. It is an input, which is a column
// that records supply, or a Number derived from features above it.
type Feature struct {
	Name   string // the identifier in `when`; empty for an inline formula
	Column string // an input's name in tables, records and exports; empty if derived
	Type   Type

	Values  []string // the categories seen in training; may be empty
	Aliases []Alias  // other spellings of categories

	// Missing lists the texts that stand for a missing value. For a Number,
	// an entry that reads as a number is a code: see [Feature.MissingCodes].
	Missing []string

	Range *Range  // where a Number's values lie; may be nil
	Step  float64 // the smallest difference that matters in a Number; may be 0

	Percent Percent  // how a Number reads 12% in a table; may be empty
	Written *Written // how the training table wrote the column; nil if plainly, or not known

	// Monotone is empty, or a class: a record decided as that class stays so
	// when this Number rises and all other inputs are kept.
	Monotone string

	// Special lists a Number's values that lie outside its order, such as a
	// code for "no record". Tests treat them as any other number.
	Special []float64

	// ReasonCode and Reason are given whenever an input or a formula is a reason for an adverse decision.
	ReasonCode, Reason string

	// A derived feature has a Formula, whose value is rounded to Decimals
	// places, or else Points, which may be empty but not nil.
	Formula  *Formula
	Decimals int
	Points   []Item
	Base     int // added to the sum of Points
}

// Percent is the scale of a Number whose values tables write as per cent.
type Percent string

// The scales of per cent.
const (
	Whole    Percent = "whole"    // 12% is 12
	Fraction Percent = "fraction" // 12% is 0.12
)

// An Alias is another spelling of a category.
type Alias struct{ Spelling, Value string }

// A Range is the least and greatest value of a Number.
type Range struct{ Min, Max float64 }

// IsSpecial reports whether x is one of the feature's special values.
func (f *Feature) IsSpecial(x float64) bool { return slices.Contains(f.Special, x) }

// MissingCodes returns the numbers that stand for missing in a Number feature.
func (f *Feature) MissingCodes() []float64 {
	if f.Type == Date {
		return nil
	}
	var codes []float64
	for _, text := range f.Missing {
		if x, err := strconv.ParseFloat(text, 64); err == nil && isFinite(x) {
			codes = append(codes, x)
		}
	}
	return codes
}

// MissingDays returns the entries of a Date feature's Missing that are days, such
// as 9999-12-31. A value of a host's own date type is missing at their midnight.
func (f *Feature) MissingDays() []string {
	var days []string
	for _, text := range f.Missing {
		if _, ok := ParseDate(text); ok && f.Type == Date && len(text) == len(time.DateOnly) {
			days = append(days, text)
		}
	}
	return days
}

// Number returns what x means in a Number or Date feature.
func (f *Feature) Number(x float64) Value {
	if math.IsNaN(x) || slices.Contains(f.MissingCodes(), x) {
		return Value{}
	}
	return Value{Present: true, Number: x}
}

// Text returns what text means in a Category or Boolean feature.
func (f *Feature) Text(text string) Value {
	if text == "" || slices.Contains(f.Missing, text) {
		return Value{}
	}
	for _, alias := range f.Aliases {
		if alias.Spelling == text {
			return Value{Present: true, Text: alias.Value}
		}
	}
	return Value{Present: true, Text: text}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
