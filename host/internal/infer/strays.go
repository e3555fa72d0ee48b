package infer

import (
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/internal/setting"
)

// refuseStrayWords refuses a column that has words, but looks like numbers.
func (s *Schema) refuseStrayWords(c *Column) error {
	p := c.Profile
	numbers, words, distinct := p.cells[numeral], p.words(), p.distinct[numeral]
	shortList := distinct <= fewValues && (2*words >= numbers || words > 1 && 200*words >= numbers && numbers >= 2*int64(distinct))
	mixedCodes := p.distinct[word] > fewValues && 4*words >= numbers
	if numbers == 0 || shortList || mixedCodes || p.hasManyCodes() {
		return s.refuseUnits(c)
	}
	name := s.Title(c.At)
	if p.cells[word] == 0 {
		stray := p.first[code]
		return s.CellError(stray.Line, c.At, "%s has a leading zero, among numbers that have none; pass %s for codes, or %s",
			cell.Quote(stray.Text), FormatSetting(setting.Categorical, name), FormatSetting(setting.Numeric, name))
	}
	stray := p.first[word]
	return s.CellError(stray.Line, c.At, "%s is a word among %d numbers; %s, or %s if the column holds categories",
		cell.Quote(stray.Text), numbers, s.MissingHint(c.At, stray.Text), FormatSetting(setting.Categorical, name))
}

// refuseUnits refuses a column of many numbers that all have one word after
// them, such as 72 kg, which would otherwise be as many categories.
func (s *Schema) refuseUnits(c *Column) error {
	p := c.Profile
	unit := unitAfter(p.first[word].Text)
	masked := len(unit) > 1 && strings.Trim(unit, "xX*#_") == "" // as in the postcode 111xx
	if p.distinct[word] <= fewValues || unit == "" || masked {
		return nil
	}
	alike := 0
	for text, spelt := range p.texts {
		if spelt.kind == word && unitAfter(cell.Trim(text)) == unit {
			alike++
		}
	}
	if 10*alike < 9*p.distinct[word] {
		return nil
	}
	return s.CellError(p.first[word].Line, c.At, "%s is a number with a unit; take %s out of the cells, or pass %s or %s",
		cell.Quote(p.first[word].Text), cell.Quote(unit), FormatSetting(setting.Categorical, s.Title(c.At)), FormatSetting(setting.Ignore, s.Title(c.At)))
}

func unitAfter(text string) string {
	unit := strings.TrimLeft(text, "0123456789.,- ")
	if cell.Parse(text[:len(text)-len(unit)]).Form == 0 {
		return ""
	}
	return unit
}
