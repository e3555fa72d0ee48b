package consult

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// A Section is one heading of an [Account], with at least one point.
type Section struct {
	Title  string   `json:"title"`
	Points []string `json:"points"`
}

// Account puts an explanation in the words that `explain` and the pages share.
// someFixed says that the changes had to leave some columns alone.
func Account(x *analysis.Explanation, someFixed bool) []Section {
	var changes []string
	for _, c := range x.Changes {
		changes = append(changes, fmt.Sprintf("%s, by %s: change %s", phrase.Printable(c.Decision), analysis.RuleWords(c.Rule), strings.Join(c.Words, ", and ")))
	}
	for _, class := range x.Undecided {
		changes = append(changes, phrase.Printable(class)+": undecided within the work limit")
	}
	switch {
	case changes == nil && someFixed:
		changes = []string{"no usual values of the columns that are not fixed"}
	case changes == nil:
		changes = []string{"no usual values of any column"}
	}
	sections := []Section{{"Why", x.Reasons}, {"A missing value decided this", describeMissing(x.IfKnown)}, {"How the points add up", listTerms(x)}, {"Why not another decision", x.WhyNot}, {"What would alter it", changes}}
	return slices.DeleteFunc(sections, func(s Section) bool { return len(s.Points) == 0 })
}

func describeMissing(ifKnown *analysis.Change) []string {
	if ifKnown == nil {
		return nil
	}
	columns := phrase.Printable(strings.Join(slices.Sorted(maps.Keys(ifKnown.Values)), " and "))
	return []string{fmt.Sprintf("with a value for %s, the decision could be %s", columns, phrase.Printable(ifKnown.Decision))}
}

// listTerms returns the terms of a score of points, and their sum.
func listTerms(x *analysis.Explanation) (terms []string) {
	if x.Base == nil {
		return nil
	}
	if *x.Base != 0 {
		terms = append(terms, fmt.Sprint("base: ", *x.Base))
	}
	for _, c := range x.Contributions {
		terms = append(terms, c.Words+": "+scorecard.FormatPoints(c.Points))
	}
	return append(terms, "in all: "+phrase.Number(*x.Score))
}
