package analysis

import (
	"encoding/binary"
	"slices"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A reason is a sentence with a place for the value of one feature.
type reason struct {
	feature       int // -1 if there is no such place
	before, after string
	obvious       int // a cell of which after would say nothing new, or unknownCell
}

func sentence(text string) reason { return reason{feature: -1, before: text} }

// A phrasebook numbers the reasons that have been put in words.
type phrasebook struct {
	reasons []reason
	numbers map[string]uint16
	key     []byte
}

// clearIfFull leaves room for a reason on each of the most features that rules can have.
func (b *phrasebook) clearIfFull() bool {
	full := b.numbers == nil || len(b.reasons) > 1<<15
	if full {
		b.reasons, b.numbers = nil, map[string]uint16{}
	}
	return full
}

// number returns that of the reason with the given key, which it words if need be.
func (b *phrasebook) number(kind int, words []uint64, word func() reason) uint16 {
	b.key = binary.AppendVarint(b.key[:0], int64(kind))
	for _, w := range words {
		b.key = binary.LittleEndian.AppendUint64(b.key, w)
	}
	number, known := b.numbers[string(b.key)]
	if !known {
		number, b.reasons = uint16(len(b.reasons)), append(b.reasons, word())
		b.numbers[string(b.key)] = number
	}
	return number
}

// findReasons finds conditions that force the class on r.cells, and puts them
// in words: first the deciding rule's own reason and tests, in its order.
func (r *Reasoner) findReasons(class string, partial bool) []uint16 {
	c := &r.search
	c.class = class
	c.find(partial)
	r.found = r.found[:0]
	say := func(kind int, words []uint64, word func() reason) {
		r.found = append(r.found, r.phrasebook.number(kind, words, word))
	}
	if own := r.rules.Rule(c.decider.Position).Reason; c.decider.Class == class && own != "" {
		say(-2-c.place, nil, func() reason { return sentence(phrase.Printable(own)) })
	}
	if len(c.axes) == 0 {
		say(-1, nil, func() reason { return sentence("no rule can decide anything but " + phrase.Printable(class)) })
	}
	for _, axis := range c.axes {
		set := r.space.Axes[axis].Of(c.region)
		say(axis, set, func() reason { return r.condition(axis, slices.Clone(set)) })
	}
	return r.found
}

// condition says that an axis's value is missing, or lies in a set or a cell like one in it.
func (r *Reasoner) condition(axis int, set solver.Set) reason {
	a := r.space.Axes[axis]
	said := reason{feature: r.features[axis], before: r.subjects[r.features[axis]], obvious: unknownCell}
	if set.Has(solver.MissingCell) {
		return said
	}
	for cell := range set.Cells() {
		set.Add(r.alike[axis][cell])
	}
	for cell, number := range r.alike[axis] {
		if set.Has(number) {
			set.Add(cell)
		}
	}
	var usual []int
	for cell := range set.Cells() {
		if a.HoldsNumbers(cell) || a.Usual(cell) {
			usual = append(usual, cell)
		}
	}
	if len(usual) == 1 && usual[0] != a.UnseenCell() && a.Cells[usual[0]].Least() == a.Cells[usual[0]].Greatest() {
		said.obvious = usual[0]
	}
	said.after = ", which is " + cellWords(a, set)
	return said
}

func (r *Reasoner) writePhrases(numbers []uint16) {
	for _, number := range numbers {
		r.write(&r.phrasebook.reasons[number])
	}
}

// write adds a reason to r.text, with the record's value in it.
func (r *Reasoner) write(said *reason) {
	if said.feature >= 0 && r.isAdverse {
		r.text = append(r.text, r.prefixes[said.feature]...)
	}
	r.text = append(r.text, said.before...)
	if said.feature >= 0 {
		r.writeValue(said.feature)
	}
	if said.after != "" && r.cellOf(said.feature) != said.obvious {
		r.text = append(r.text, said.after...)
	}
	r.ends = append(r.ends, len(r.text))
}

func (r *Reasoner) writeValue(feature int) {
	if a := r.axes[feature]; a != nil && r.quoted[a.Index][r.cells[a.Index]] != "" {
		r.text = append(r.text, r.quoted[a.Index][r.cells[a.Index]]...)
	} else {
		r.text = appendValue(r.text, &r.rules.Features[feature], r.record[feature])
	}
}

// split returns what has been written, and starts anew in the same memory.
func (r *Reasoner) split() [][]byte {
	parts, start := r.parts[:0], 0
	for _, end := range r.ends {
		parts, start = append(parts, r.text[start:end]), end
	}
	r.parts, r.text, r.ends = parts, r.text[:0], r.ends[:0]
	return parts
}

// take is split with a copy.
func (r *Reasoner) take() []string {
	texts := make([]string, len(r.ends))
	for i, part := range r.split() {
		texts[i] = string(part)
	}
	return texts
}
