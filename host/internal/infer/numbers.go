package infer

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
)

// NumberRules say what a text means in a column of numbers.
type NumberRules struct {
	missing    []string
	Codes      []float64 // the numbers among missing
	Percent    ruleset.Percent
	Expected   Expectation
	fractions  bool // the feature's range lies between -1 and 1
	Hundredths bool // a bare 0.12 stands for 12%
}

// NewNumberRules adds more missing texts to a feature's own, and may overrule its scale of per cent.
func NewNumberRules(f *ruleset.Feature, moreMissing []string, percent string) *NumberRules {
	with := ruleset.Feature{Missing: slices.Concat(f.Missing, moreMissing)}
	return &NumberRules{
		missing: with.Missing, Codes: with.MissingCodes(), Percent: cmp.Or(ruleset.Percent(percent), f.Percent),
		Expected:  expectationOf(f),
		fractions: f.Range != nil && f.Range.Min >= -1 && f.Range.Max <= 1,
	}
}

// Why a text gives no number.
var (
	errNotNumber = errors.New("is not a number")
	ErrThousands = errors.New("could have decimals or thousands")
	ErrPercent   = errors.New("is per cent, but the rules know this column as fractions")
)

// Read returns a text's number, with the form that a doubtful one turned out
// to have, or NaN and no form for a missing value. Codes are left to the caller.
func (n *NumberRules) Read(text string, markOf func(cell.Form) cell.Form) (cell.Number, error) {
	text = cell.Trim(text)
	if n.IsMissing(text) {
		return cell.Number{Value: math.NaN()}, nil
	}
	number := cell.Parse(text)
	switch number.Form {
	case 0:
		if cell.NoNumber(text) {
			return cell.Number{Value: math.NaN()}, nil
		}
		return number, errNotNumber
	case cell.PointOrGroup, cell.CommaOrGroup:
		mark := markOf(number.Form)
		if mark == 0 {
			return number, ErrThousands
		}
		if (mark == cell.Point) != (number.Form == cell.PointOrGroup) {
			number.Value = number.Grouped()
		}
		number.Form = mark
	}
	switch {
	case number.Unit != "%":
		if n.Hundredths {
			number.Value = movePoint(number.Value, "e2")
		}
	case n.Percent == ruleset.Fraction:
		number.Value = movePoint(number.Value, "e-2")
	case n.Percent == "" && n.fractions && number.Value != 0:
		return number, ErrPercent
	}
	return number, nil
}

// IsMissing reports whether a trimmed text is blank, or was declared missing.
func (n *NumberRules) IsMissing(text string) bool {
	return text == "" || slices.ContainsFunc(n.missing, func(m string) bool { return strings.EqualFold(m, text) })
}

// movePoint gives the nearest float64, where multiplying or dividing may not.
func movePoint(x float64, exponent string) float64 {
	if !math.IsInf(x, 0) {
		x, _ = cell.Plain(strconv.FormatFloat(x, 'f', -1, 64) + exponent)
	}
	return x
}
