package ruleset

import (
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
)

// FormatWhen writes tests as the `when` of a rule file.
func (rs *RuleSet) FormatWhen(tests []Test) string {
	parts := make([]string, len(tests))
	for i, t := range tests {
		parts[i] = rs.FormatTest(t)
	}
	return strings.Join(parts, " and ")
}

// FormatTest writes one test as it stands in a rule file.
func (rs *RuleSet) FormatTest(t Test) string {
	return formatTest(rs.nameInWhen(t.Feature), rs.Features[t.Feature].Type, t)
}

func formatTest(name string, kind Type, t Test) string {
	if t.Kind == In && t.Listed() == 0 && t.OrMissing {
		return name + " == nil"
	}
	present := formatPresent(name, kind, t)
	if t.OrMissing {
		return "(" + name + " == nil or " + present + ")"
	}
	return present
}

func formatPresent(name string, kind Type, t Test) string {
	if t.Kind == Within {
		return formatInterval(name, t)
	}
	values := literals(kind, t)
	switch {
	case t.Kind == NotIn && len(values) == 0:
		return name + " != nil"
	case t.Kind == NotIn && len(values) == 1:
		return name + " != " + values[0]
	case t.Kind == NotIn:
		return name + " not in [" + strings.Join(values, ", ") + "]"
	case len(values) == 1:
		return name + " == " + values[0]
	}
	return name + " in [" + strings.Join(values, ", ") + "]"
}

func formatInterval(name string, t Test) string {
	sign := func(strict string, b Bound) string {
		if b.Open {
			return " " + strict + " "
		}
		return " " + strict + "= "
	}
	low, high := phrase.Number(t.Low.Value), phrase.Number(t.High.Value)
	switch {
	case t.Low.Limits() && t.High.Limits():
		return low + sign("<", t.Low) + name + sign("<", t.High) + high
	case t.Low.Limits():
		return name + sign(">", t.Low) + low
	case t.High.Limits():
		return name + sign("<", t.High) + high
	}
	return name + " != nil"
}

func literals(kind Type, t Test) []string {
	values := make([]string, 0, t.Listed())
	for _, x := range t.Numbers {
		values = append(values, phrase.Number(x))
	}
	for _, text := range t.Texts {
		if kind != Boolean {
			text = strconv.Quote(text)
		}
		values = append(values, text)
	}
	return values
}
