package infer

import (
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/ruleset/table"
)

// textKind is what a cell's text could be, before its column has a type.
type textKind uint8

const (
	blank textKind = iota
	noNumber
	numeral
	code // digits with a leading zero
	word
	textKinds
)

func kindOf(text string) textKind {
	text = cell.Trim(text)
	switch {
	case text == "":
		return blank
	case cell.IsCode(text):
		return code
	case cell.Parse(text).Form != 0:
		return numeral
	case cell.NoNumber(text):
		return noNumber
	}
	return word
}

// A Profile counts the texts of a column. Nothing in it depends on which
// worker saw which row.
type Profile struct {
	listsNumerals bool // else they are only counted
	missing       *Vocabulary

	texts    map[string]*spelling
	cells    [textKinds]int64
	distinct [textKinds]int // past MaxCategories, not all are among the texts
	first    [textKinds]source.Example
	tooLong  bool // a text is past MaxCategoryBytes
}

// A spelling is a distinct text in a column.
type spelling struct {
	kind textKind
	rows int64
}

// Empty returns a profile of the same column that has seen no rows.
func (p *Profile) Empty() *Profile {
	return &Profile{listsNumerals: p.listsNumerals, missing: p.missing}
}

// Read counts a block's cells.
func (p *Profile) Read(b *source.Block, column int) {
	for row := range b.Rows() {
		text := b.Cell(row, column)
		if !p.listsNumerals {
			if _, form := cell.Plain(text); form != 0 && (text[0] != '0' || !cell.IsCode(text)) {
				p.cells[numeral]++
				continue
			}
		}
		if s := p.texts[text]; s != nil {
			s.rows++
			p.cells[s.kind]++
			continue
		}
		kind := kindOf(text)
		if p.missing != nil && p.missing.Code(text) == table.Missing {
			kind = blank
		}
		p.cells[kind]++
		if p.first[kind].Line == 0 {
			p.first[kind] = b.Example(row, column)
		}
		p.list(text, kind, 1)
	}
}

func (p *Profile) list(text string, kind textKind, rows int64) {
	switch {
	case kind == numeral && !p.listsNumerals:
	case len(text) > MaxCategoryBytes:
		p.tooLong = p.tooLong || kind != blank
	case p.distinct[kind] <= MaxCategories:
		if p.texts == nil {
			p.texts = make(map[string]*spelling, HashedSize)
		}
		p.distinct[kind]++
		p.texts[strings.Clone(text)] = &spelling{kind, rows}
	}
}

// Merge adds the counts of another profile.
func (p *Profile) Merge(other *Profile) {
	for text, s := range other.texts {
		if known := p.texts[text]; known != nil {
			known.rows += s.rows
		} else {
			p.list(text, s.kind, s.rows)
		}
	}
	for kind, first := range other.first {
		p.cells[kind] += other.cells[kind]
		if p.first[kind].Line == 0 || first.Line != 0 && first.Line < p.first[kind].Line {
			p.first[kind] = first
		}
	}
	p.tooLong = p.tooLong || other.tooLong
}

// variety returns the number of distinct texts that are not blank.
func (p *Profile) variety() int {
	return p.distinct[noNumber] + p.distinct[numeral] + p.distinct[code] + p.distinct[word]
}

// filled returns the number of cells that are not blank.
func (p *Profile) filled() int64 {
	return p.cells[noNumber] + p.cells[numeral] + p.words()
}

// words returns the number of cells that a column of numbers cannot hold.
func (p *Profile) words() int64 { return p.cells[code] + p.cells[word] }

// hasNoneBesideMissing reports whether the word None comes beside another way
// to write a missing value, and so probably means "not any".
func (p *Profile) hasNoneBesideMissing() bool {
	var none int64
	for _, text := range []string{"None", "none", "NONE", "Nil", "nil", "NIL"} {
		if s := p.texts[text]; s != nil && s.kind == noNumber {
			none += s.rows
		}
	}
	return none > 0 && p.cells[blank]+p.cells[noNumber] > none
}

// holdsPaddedNumbers reports whether leading zeros only pad short numbers to a
// least width, as in 0, 07, 12 and 130. Codes all have one width, or are longer.
func (p *Profile) holdsPaddedNumbers() bool {
	const widestPadding = 4
	if p.cells[word] > 0 || !p.hasManyCodes() {
		return false
	}
	width, varied := len(p.first[code].Text), false
	for text, s := range p.texts {
		other := len(cell.Trim(text)) != width
		if s.kind == code && other {
			return false
		}
		varied = varied || s.kind == numeral && other
	}
	return varied && width <= widestPadding
}

// hasManyCodes reports whether leading zeros are a habit of the column, and no slip.
func (p *Profile) hasManyCodes() bool {
	return p.cells[code] > 1 && 50*p.cells[code] >= p.cells[numeral]
}
