package ruleset

import (
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
)

// Words says a test in plain words, such as `age is at least 40 and under 60`.
// It names the user's columns, and rounds nothing.
func (rs *RuleSet) Words(t Test) string {
	f := &rs.Features[t.Feature]
	subject := phrase.Printable(rs.Label(t.Feature)) + " is "
	switch {
	case f.inline():
		subject = rs.FormulaWords(f.Formula) + " is "
	case f.Formula != nil:
		subject = f.Name + " (" + rs.FormulaWords(f.Formula) + ") is "
	}
	if t.Kind == In && t.Listed() == 0 && t.OrMissing {
		return subject + "missing"
	}
	if t.OrMissing {
		subject += "missing or "
	}
	if t.Kind == Within {
		return subject + intervalWords(t)
	}
	values := literals(f.Type, t)
	switch {
	case t.Kind == NotIn && len(values) == 0:
		return subject + "known"
	case t.Kind == NotIn && len(values) == 1:
		return subject + "not " + values[0]
	case t.Kind == NotIn:
		return subject + "none of " + strings.Join(values, ", ")
	case len(values) == 1:
		return subject + values[0]
	}
	return subject + "one of " + strings.Join(values, ", ")
}

func intervalWords(t Test) string {
	var ends []string
	add := func(b Bound, open, closed string) {
		switch {
		case !b.Limits():
		case b.Open:
			ends = append(ends, open+phrase.Number(b.Value))
		default:
			ends = append(ends, closed+phrase.Number(b.Value))
		}
	}
	add(t.Low, "over ", "at least ")
	add(t.High, "under ", "at most ")
	if ends == nil {
		return "known"
	}
	return strings.Join(ends, " and ")
}
