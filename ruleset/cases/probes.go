package cases

import (
	"math"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

// edges returns a value from each side of every line that the test draws.
func (p *prober) edges(t ruleset.Test) []probe {
	var values []any
	switch f := &p.rules.Features[t.Feature]; {
	case f.Derived():
		for _, x := range lastPlaces(f, t) {
			values = append(values, x)
		}
		if f.Points != nil {
			return probes(t.Feature, t.Feature, values)
		}
	case f.Type == ruleset.Boolean:
		values = append(values, true, false)
	case f.Type == ruleset.Category:
		for _, text := range t.Texts {
			values = append(values, text)
		}
		values = append(values, p.unseen[t.Feature])
	default:
		marks := thresholds(t)
		if marks == nil {
			values = append(values, p.typical[t.Feature])
		}
		for _, x := range marks {
			values = append(values, x, math.Nextafter(x, math.Inf(-1))+0, math.Nextafter(x, math.Inf(1))+0)
		}
	}
	return probes(t.Feature, t.Feature, append(values, nil))
}

func probes(feature, tested int, values []any) []probe {
	all := make([]probe, len(values))
	for i, value := range values {
		all[i] = probe{feature, value, tested}
	}
	return all
}

func thresholds(t ruleset.Test) []float64 {
	marks := slices.Clone(t.Numbers)
	for _, b := range []ruleset.Bound{t.Low, t.High} {
		if t.Kind == ruleset.Within && b.Limits() {
			marks = append(marks, b.Value)
		}
	}
	return marks
}

// spellings returns the values that an engine must translate before it tests
// them, and the ends of the number line.
func (p *prober) spellings(t ruleset.Test) []probe {
	if p.rules.Features[t.Feature].Derived() {
		return nil
	}
	return probes(t.Feature, t.Feature, spellingsOf(&p.rules.Features[t.Feature]))
}

func spellingsOf(f *ruleset.Feature) []any {
	var values []any
	switch f.Type {
	case ruleset.Number:
		values = append(values, math.NaN(), math.Inf(-1), math.Inf(1))
	case ruleset.Category, ruleset.Date:
		values = append(values, "")
	case ruleset.Boolean:
	}
	for _, text := range f.Missing {
		if code, err := strconv.ParseFloat(text, 64); err == nil && f.Type == ruleset.Number && !f.Number(code).Present {
			values = append(values, code)
		} else {
			values = append(values, text)
		}
	}
	for _, alias := range f.Aliases {
		values = append(values, alias.Spelling)
	}
	return values
}

// meaning returns what one of a case's values is to the rules.
func meaning(f *ruleset.Feature, value any) ruleset.Value {
	switch v := value.(type) {
	case float64:
		return f.Number(v)
	case string:
		if date, ok := ruleset.ParseDate(v); ok && f.Type == ruleset.Date && !slices.Contains(f.Missing, v) {
			return f.Number(date)
		}
		return f.Text(v)
	case bool:
		return f.Text(strconv.FormatBool(v))
	}
	return ruleset.Value{}
}

// spelled returns a value as a user would give it.
func spelled(f *ruleset.Feature, v ruleset.Value) any {
	switch {
	case !v.Present:
		return nil
	case f.Type == ruleset.Number:
		return v.Number
	case f.Type == ruleset.Date:
		return ruleset.FormatDate(v.Number)
	case f.Type == ruleset.Boolean:
		return v.Text == ruleset.True
	}
	return v.Text
}

// unseenText returns a category that is none of the known ones.
func unseenText(f *ruleset.Feature, tested []string) string {
	text := "unseen"
	for n := 2; slices.Contains(tested, text) || slices.Contains(f.Values, text) || f.Text(text).Text != text; n++ {
		text = "unseen" + strconv.Itoa(n)
	}
	return text
}

// typicalValue returns a present value for a feature that a rule leaves free.
func typicalValue(f *ruleset.Feature, unseen string) any {
	switch {
	case f.Type == ruleset.Boolean:
		return false
	case f.Type == ruleset.Category && len(f.Values) > 0 && !hasReturn(f.Values[0]):
		return f.Values[0]
	case f.Type == ruleset.Category:
		return unseen
	case f.Type == ruleset.Date:
		return "2024-07-01"
	}
	x := 0.0
	if f.Range != nil {
		x = f.Range.Min
	}
	for !f.Number(x).Present {
		x = max(x+1, math.Nextafter(x, math.Inf(1)))
	}
	return x
}
