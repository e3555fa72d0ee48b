package lower

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// addPaddedSpellings serves a table with a space after each separator, which
// the table reader drops. It gives each text that means something to a category
// a second spelling with that space. The others are unseen either way.
func (f *Feature) addPaddedSpellings(tested []string) {
	texts := slices.Concat([]string{""}, f.Missing, tested)
	for _, alias := range f.Aliases {
		texts = append(texts, alias.Spelling)
	}
	known := map[string]bool{}
	for _, text := range texts {
		known[text] = true
	}
	plain := f.Feature
	f.Missing, f.Aliases = slices.Clone(f.Missing), slices.Clone(f.Aliases)
	for _, text := range texts {
		if known[" "+text] {
			continue
		}
		known[" "+text] = true
		if meant := plain.Text(text); meant.Present {
			f.Aliases = append(f.Aliases, ruleset.Alias{Spelling: " " + text, Value: meant.Text})
		} else {
			f.Missing = append(f.Missing, " "+text)
		}
	}
}
