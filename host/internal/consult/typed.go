package consult

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// Values reads COLUMN=VALUE words, by feature. Nothing after the sign means missing.
func Values(rules *ruleset.RuleSet, words []string) (map[int]ruleset.Value, error) {
	values := map[int]ruleset.Value{}
	for _, word := range words {
		feature, text, err := Assignment(rules, word)
		if err != nil {
			return nil, err
		}
		q := newQuestion(rules, feature)
		if _, twice := values[feature]; twice {
			return nil, fmt.Errorf("%s is given twice", phrase.Printable(q.Column))
		}
		if values[feature], err = infer.Value(rules, feature, text); err != nil {
			return nil, fmt.Errorf("%s: %w", phrase.Printable(q.Column), err)
		}
	}
	return values, nil
}

// Assignment splits COLUMN=VALUE, either side of which may hold the sign too.
func Assignment(rules *ruleset.RuleSet, word string) (feature int, text string, err error) {
	for i, f := range rules.Features {
		if text, ok := strings.CutPrefix(word, f.Column+"="); ok && strings.Contains(f.Column, "=") {
			return i, strings.TrimSpace(text), nil
		}
	}
	column, text, ok := strings.Cut(word, "=")
	if !ok {
		return 0, "", fmt.Errorf("%q is not COLUMN=VALUE; put quotes round one with spaces, as in 'Yearly income=25000'", word)
	}
	feature, err = FindInput(rules, strings.TrimSpace(column))
	return feature, text, err
}

// FindInput returns the input that a user means by a name.
func FindInput(rules *ruleset.RuleSet, name string) (int, error) {
	feature, err := infer.FindFeature(rules.Features, name)
	if err != nil || !rules.Features[feature].Derived() {
		return feature, err
	}
	var columns []string
	for _, input := range rules.Inputs(feature) {
		columns = append(columns, phrase.Printable(rules.Features[input].Column))
	}
	return 0, fmt.Errorf("%s is no column, but is worked out from %s", phrase.Printable(name), strings.Join(columns, ", "))
}

// Doubt says what makes a value look like a slip, if anything does.
func Doubt(f *ruleset.Feature, v ruleset.Value) string {
	switch column := phrase.Printable(f.Column); {
	case !v.Present, f.IsSpecial(v.Number):
	case f.Range != nil && (v.Number < f.Range.Min || v.Number > f.Range.Max):
		return fmt.Sprintf("%s is outside the usual range of %s, %s", phrase.Number(v.Number), column, rangeWords(f.Range))
	case len(f.Values) > 0 && !slices.Contains(f.Values, v.Text):
		return fmt.Sprintf("%q is not a known value of %s%s", v.Text, column, phrase.DidYouMean(v.Text, f.Values))
	}
	return ""
}
