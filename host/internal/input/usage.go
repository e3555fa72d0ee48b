package input

import (
	"cmp"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// usage is how a column writes its numbers: the first example of each habit.
type usage struct {
	point, comma source.Example
	bareDecimals source.Example // with a mark, and no sign beside it
	units        [2]unit        // the first two that differ
	missing      []string
	writing      writing
}

type unit struct {
	sign string
	source.Example
}

// maxMissingTexts bounds the spellings of "no number" that are recorded.
const maxMissingTexts = 50

func (u *usage) note(n cell.Number, line int64, text string) {
	keep := func(first *source.Example) {
		if first.Line == 0 {
			*first = source.Example{Line: line, Text: strings.Clone(cell.Trim(text))}
		}
	}
	switch n.Form {
	case 0:
		if word := cell.Trim(text); word != "" {
			u.addMissing(word)
		}
	case cell.Point:
		keep(&u.point)
	case cell.Comma:
		keep(&u.comma)
	}
	if n.Unit == "" && n.Form&infer.BothMarks != 0 {
		keep(&u.bareDecimals)
	}
	if slot := u.slotFor(n.Unit); slot != nil {
		slot.sign = strings.Clone(n.Unit)
		keep(&slot.Example)
	}
}

func (u *usage) addMissing(text string) {
	if len(u.missing) < maxMissingTexts && !slices.Contains(u.missing, text) {
		u.missing = append(u.missing, strings.Clone(text))
	}
}

// slotFor returns where a sign belongs if it is new, and otherwise nil.
func (u *usage) slotFor(sign string) *unit {
	for i := range u.units {
		switch u.units[i].sign {
		case sign:
			return nil
		case "":
			return &u.units[i]
		}
		if sign == "" {
			break
		}
	}
	return nil
}

// merge adds what a worker has seen, in its turn, and refuses a column whose
// habits disagree.
func (c *numberReader) merge(*source.Block) error {
	u, seen := &c.usage, &c.seen
	c.ranged.merge(c.latest)
	u.writing |= seen.writing
	u.point, u.comma = cmp.Or(u.point, seen.point), cmp.Or(u.comma, seen.comma)
	u.bareDecimals = cmp.Or(u.bareDecimals, seen.bareDecimals)
	for _, found := range seen.units {
		if slot := u.slotFor(found.sign); slot != nil {
			*slot = found
		}
	}
	for _, text := range seen.missing {
		u.addMissing(text)
	}
	switch o := c.reader.options; {
	case u.point.Line != 0 && u.comma.Line != 0 && o.Decimal == "":
		return c.disagree(u.point, u.comma, "another decimal mark", "correct one, or name the mark with "+setting.With(setting.Decimal, "point")+" or "+setting.With(setting.Decimal, "comma"))
	case u.units[1].sign != "":
		return c.disagree(u.units[0].Example, u.units[1].Example, "another unit", "give the column one unit")
	case u.units[0].sign == "%" && u.bareDecimals.Line != 0 && o.Percent == "" && c.Percent != ruleset.Fraction:
		return c.disagree(u.units[0].Example, u.bareDecimals, "perhaps another scale", "pass "+setting.With(setting.Percent, "whole")+" to read 12% as 12, or "+setting.With(setting.Percent, "fraction")+" for 0.12")
	}
	return nil
}

func (c *numberColumn) disagree(first, second source.Example, what, hint string) error {
	if second.Line < first.Line {
		first, second = second, first
	}
	return c.reader.CellError(second.Line, c.at, "%s has %s than %s on %s; %s",
		cell.Quote(second.Text), what, cell.Quote(first.Text), c.reader.Line(first.Line), hint)
}
