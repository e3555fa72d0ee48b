package infer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// mergeSpellings fills in a feature's categories from its column's profile,
// keeping any that it has. The commonest spelling of each becomes its name, and
// the others aliases. It reports whether more than spaces told some apart.
func (s *Schema) mergeSpellings(c *Column) (merged bool) {
	f := &c.Feature
	known := NewVocabulary(f, nil, s.Missing[c.At])
	f.Values, f.Aliases, f.Missing = slices.Clone(known.Levels), slices.Clone(f.Aliases), slices.Clone(f.Missing)
	keyOf := cell.Key
	if c.keepCase {
		keyOf = cell.Clean
	}
	groups := map[string][]string{}
	for _, text := range slices.Sorted(maps.Keys(c.Profile.texts)) {
		_, recorded := known.exact[text]
		switch code := known.Code(text); {
		case recorded:
		case code == table.Missing:
			f.Missing = append(f.Missing, text)
		case code != Unknown:
			f.Aliases = append(f.Aliases, ruleset.Alias{Spelling: text, Value: known.Levels[code]})
		default:
			groups[keyOf(text)] = append(groups[keyOf(text)], text)
		}
	}
	for _, texts := range groups {
		value := commonest(texts, c.Profile)
		f.Values = append(f.Values, value)
		for _, text := range texts {
			if text != value {
				f.Aliases = append(f.Aliases, ruleset.Alias{Spelling: text, Value: value})
				merged = merged || cell.Trim(text) != cell.Trim(texts[0])
			}
		}
	}
	sortCategories(f.Values)
	slices.SortFunc(f.Aliases, func(a, b ruleset.Alias) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Spelling, b.Spelling))
	})
	return merged
}

func commonest(texts []string, p *Profile) string {
	rows := map[string]int64{}
	for _, text := range texts {
		rows[cell.Clean(text)] += p.texts[text].rows
	}
	return slices.MinFunc(slices.Collect(maps.Keys(rows)), func(a, b string) int {
		return cmp.Or(cmp.Compare(rows[b], rows[a]), cmp.Compare(a, b))
	})
}

// sortCategories puts numbers first, by size, and then words, whatever their case.
func sortCategories(values []string) {
	type place struct {
		number float64
		key    string
	}
	places := make(map[string]place, len(values))
	for _, value := range values {
		number, form := cell.Plain(value)
		if form == 0 {
			number = math.Inf(1)
		}
		places[value] = place{number, cell.Key(value)}
	}
	slices.SortFunc(values, func(a, b string) int {
		first, second := places[a], places[b]
		return cmp.Or(cmp.Compare(first.number, second.number), cmp.Compare(first.key, second.key), cmp.Compare(a, b))
	})
}
