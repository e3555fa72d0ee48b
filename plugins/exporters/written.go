package exporters

import (
	"fmt"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// warnOfWrittenForms names each column that the training table wrote in a form
// which the format does not read. A padded category is read by every format.
func (p *printer) warnOfWrittenForms(in format) {
	for _, f := range p.Inputs {
		if f.Written == nil || f.Type == ruleset.Category || in.reads != nil && in.reads(p, f) {
			continue
		}
		plain := map[ruleset.Type]string{ruleset.Number: "numbers", ruleset.Boolean: "booleans", ruleset.Date: "dates or ISO 8601 text"}[f.Type]
		p.warnings = append(p.warnings, fmt.Sprintf("the training table wrote the column %q with %s, which this %s export does not read; give it %s",
			f.Column, strings.Join(writtenForms(f.Written), " and "), in.name, plain))
	}
}

func writtenForms(w *ruleset.Written) []string {
	var forms []string
	add := func(has bool, form string) {
		if has {
			forms = append(forms, form)
		}
	}
	add(w.Padded, "spaces round its values")
	add(w.Decimal != "", "a decimal comma")
	add(len(w.Thousands) > 0, "marks between thousands")
	add(len(w.Units) > 0, "the sign "+phrase.Printable(commas(w.Units)))
	add(len(w.Minus) > 0, "another form of minus")
	add(w.Date != "", "dates that are not ISO 8601")
	return forms
}
