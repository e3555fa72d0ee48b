package ruleset

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/neurorule/nrhost/internal/identifier"
	"github.com/neurorule/nrhost/internal/phrase"
)

// The checks here return what is wrong with a test or a formula, or nothing.
// The parser runs them too, as it knows the place within the text.

func (rs *RuleSet) checkTest(t Test) string {
	f, name := &rs.Features[t.Feature], rs.Features[t.Feature].Name
	switch {
	case f.Type == Date:
		return f.checkOperand(false)
	case t.Kind > NotIn, t.Kind == In && t.Listed() == 0 && !t.OrMissing:
		return "a test needs a range or one or more values"
	case f.Type == Number && len(t.Texts) > 0, f.Type != Number && (t.Kind == Within || len(t.Numbers) > 0):
		return fmt.Sprintf("%s is a %s, and the test is for another type", name, f.Type)
	}
	problem := ""
	for _, x := range t.Numbers {
		problem = cmp.Or(problem, f.checkListedNumber(x), rs.checkThreshold(f, x))
	}
	for _, text := range t.Texts {
		problem = cmp.Or(problem, f.checkListedText(text))
	}
	if t.Kind == Within && (t.Low != Bound{Value: math.Inf(-1)}) {
		problem = cmp.Or(problem, rs.checkThreshold(f, t.Low.Value))
	}
	if t.Kind == Within && (t.High != Bound{Value: math.Inf(1)}) {
		problem = cmp.Or(problem, rs.checkThreshold(f, t.High.Value))
	}
	return problem
}

func (f *Feature) checkListedNumber(x float64) string {
	if !f.Number(x).Present {
		return fmt.Sprintf("%s stands for a missing %s; test it with `== nil`", phrase.Number(x), f.Name)
	}
	return ""
}

func (f *Feature) checkListedText(text string) string {
	switch meant := f.Text(text); {
	case !meant.Present:
		return fmt.Sprintf("%q stands for a missing %s; test it with `== nil`", text, f.Name)
	case meant.Text != text:
		return fmt.Sprintf("%q is an alias; test for %q", text, meant.Text)
	case !utf8.ValidString(text), f.Type == Boolean && text != True && text != False:
		return fmt.Sprintf("%s is a %s, and cannot be %q", f.Name, f.Type, text)
	}
	return ""
}

// checkThreshold refuses a number that a formula's rounded value cannot equal.
func (rs *RuleSet) checkThreshold(f *Feature, x float64) string {
	if !isFinite(x) {
		return "a threshold must be finite"
	}
	if f.Formula == nil {
		return ""
	}
	_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	if len(fraction) <= f.Decimals || f.Decimals < 0 || f.Decimals > MaxDecimals || Round(x, f.Decimals) == x {
		return ""
	}
	formula := rs.FormatFormula(f.Formula)
	problem := fmt.Sprintf("%s is rounded to %d places, and %s has %d; ", cmp.Or(f.Name, formula), f.Decimals, phrase.Number(x), len(fraction))
	if len(fraction) > MaxDecimals {
		return problem + fmt.Sprintf("the most is %d, so multiply the formula by a power of ten", MaxDecimals)
	}
	return problem + fmt.Sprintf("under `features`, write `- {name: %s, formula: '%s', decimals: %d}`, and test that name",
		cmp.Or(f.Name, identifier.From(formula)), formula, len(fraction))
}

func (f *Feature) checkOperand(wantDate bool) string {
	switch {
	case wantDate && f.Type != Date:
		return fmt.Sprintf("%s is a %s, and a date is needed here", f.Name, f.Type)
	case !wantDate && f.Type == Date:
		return fmt.Sprintf("%s is a date; use year(%[1]s), month(%[1]s), day(%[1]s), weekday(%[1]s), hour(%[1]s) or days(from, to)", f.Name)
	case !wantDate && f.Type != Number:
		return fmt.Sprintf("%s is a %s, and a formula needs a number", f.Name, f.Type)
	case f.inline():
		return "a formula that another uses needs a name"
	}
	return ""
}

const datesByName = "a function of dates takes only the names of date features"

func checkFormula(formula *Formula, above []Feature) string {
	steps, named := 0, false
	var check func(f *Formula, wantDate bool) string
	check = func(f *Formula, wantDate bool) string {
		steps++
		switch {
		case steps > MaxFormulaSteps:
			return fmt.Sprintf("a formula may have at most %d names, numbers and operations", MaxFormulaSteps)
		case f == nil || f.Op > OpDays || len(f.Args) != operations[f.Op].args || !isFinite(f.Number):
			return "the formula is malformed"
		case f.Op == OpFeature && (f.Feature < 0 || f.Feature >= len(above)):
			return "a formula may use only features above it"
		case f.Op == OpFeature:
			named = true
			return above[f.Feature].checkOperand(wantDate)
		case wantDate:
			return datesByName
		}
		problem := ""
		for _, arg := range f.Args {
			problem = cmp.Or(problem, check(arg, f.Op.OnDates()))
		}
		return problem
	}
	if problem := check(formula, false); problem != "" || named {
		return problem
	}
	return "a test or a formula needs the `name` of a feature"
}

func unknownFeature(name string, features []Feature) string {
	names := make([]string, len(features))
	for i := range features {
		names[i] = features[i].Name
	}
	return fmt.Sprintf("unknown feature %q%s", name, phrase.DidYouMean(name, names))
}
