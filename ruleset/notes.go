package ruleset

import (
	"slices"
	"strings"
)

// Notes are facts that change no decision and that format 1 has no key for. A
// file keeps them as entries of `source.options`, which every version of the
// parser accepts.
const (
	countedNote       = "counted"
	targetMissingNote = "target-missing"
	writtenNote       = "written." // then a feature's name, a dot and a fact
)

// Written says how the training table wrote a column, where that was not
// plainly, so that an export can read the same text.
type Written struct {
	Padded    bool     // some cells had spaces round them
	Decimal   string   // the decimal mark, if it was not a point
	Thousands []string // the marks between thousands
	Units     []string // the currency and per cent signs beside numbers
	Minus     []string // ways to write a negative number besides a leading "-": "()", "trailing", or a sign
	Date      string   // unless dates were in ISO 8601: dmy, mdy or ymd for three numbers, and "words" for any other form
}

func (w *Written) clone() *Written {
	c := *w
	c.Thousands, c.Units, c.Minus = slices.Clone(w.Thousands), slices.Clone(w.Units), slices.Clone(w.Minus)
	return &c
}

// sourceWithNotes returns the source as the file holds it.
func (rs *RuleSet) sourceWithNotes() *Source {
	notes := rs.notes()
	if notes == nil {
		return rs.Source
	}
	var source Source
	if rs.Source != nil {
		source = *rs.Source
	}
	source.Options = slices.Concat(source.Options, notes)
	return &source
}

func (rs *RuleSet) notes() []string {
	var notes []string
	note := func(name string, values ...string) {
		for i, value := range values {
			if value != "" && !slices.Contains(values[:i], value) {
				notes = append(notes, name+"="+value)
			}
		}
	}
	for _, f := range rs.Features {
		if w, prefix := f.Written, writtenNote+f.Name; w != nil {
			if w.Padded {
				note(prefix+".padded", True)
			}
			note(prefix+".decimal", w.Decimal)
			note(prefix+".thousands", w.Thousands...)
			note(prefix+".unit", w.Units...)
			note(prefix+".minus", w.Minus...)
			note(prefix+".date", w.Date)
		}
	}
	note(targetMissingNote, rs.Target.Missing...)
	note(countedNote, rs.counted)
	return notes
}

// takeNotes moves the notes from the source into the rule set. It drops those
// on features that the file does not have.
func (rs *RuleSet) takeNotes(featureNamed map[string]int) {
	s := rs.Source
	if s == nil {
		return
	}
	var options []string
	for _, option := range s.Options {
		name, value, _ := strings.Cut(option, "=")
		switch {
		case name == countedNote:
			rs.counted = value
		case name == targetMissingNote:
			rs.Target.Missing = append(rs.Target.Missing, value)
		case strings.HasPrefix(name, writtenNote):
			name, fact, _ := strings.Cut(strings.TrimPrefix(name, writtenNote), ".")
			if i, known := featureNamed[name]; known {
				rs.Features[i].noteWritten(fact, value)
			}
		default:
			options = append(options, option)
		}
	}
	s.Options = options
	if options == nil && s.Data+s.Extractor+s.Version == "" && s.Rows == 0 && s.Seed == 0 {
		rs.Source = nil
	}
}

func (f *Feature) noteWritten(fact, value string) {
	if f.Written == nil {
		f.Written = &Written{}
	}
	switch w := f.Written; fact {
	case "padded":
		w.Padded = value == True
	case "decimal":
		w.Decimal = value
	case "thousands":
		w.Thousands = append(w.Thousands, value)
	case "unit":
		w.Units = append(w.Units, value)
	case "minus":
		w.Minus = append(w.Minus, value)
	case "date":
		w.Date = value
	}
}
