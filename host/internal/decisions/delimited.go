package decisions

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/phrase"
)

func newDelimited(w io.Writer, separator byte, names []string, outcomes []outcome, o Options) *lines {
	l := &lines{to: w, kept: len(o.Kept), end: "\n"}
	l.keptCell = func(line []byte, _ int, text string) []byte { return append(o.appendCell(line, text), separator) }
	l.numberCell = func(line []byte, _ int, x float64) []byte { return appendNumber(append(line, separator), x, "") }
	l.reasonCell = func(line []byte, reasons [][]byte) []byte { return o.appendReasons(append(line, separator), reasons) }
	if o.hasReasonCodes {
		l.codesCell = func(line []byte, codes string) []byte { return o.appendCell(append(line, separator), codes) }
	}
	for _, name := range names {
		l.header = l.keptCell(l.header, 0, name)
	}
	l.header[len(l.header)-1] = '\n'
	for _, outcome := range outcomes {
		text := o.appendCell(l.keptCell(nil, 0, outcome.class), outcome.rule)
		l.addOutcome(text, outcome)
	}
	return l
}

// quotedFor has every separator, since a spreadsheet may split on another than ours.
var quotedFor = [256]bool{',': true, ';': true, '\t': true, '"': true, '\r': true, '\n': true}

func (o *Options) appendCell(line []byte, text string) []byte {
	if !o.Raw {
		text = phrase.SpreadsheetText(text)
	}
	if o.Terminal {
		text = phrase.Printable(text)
	}
	for i := range len(text) {
		if quotedFor[text[i]] {
			return append(appendDoubled(append(line, '"'), text), '"')
		}
	}
	return append(line, text...)
}

// appendReasons is appendCell for the joined reasons, without joining them.
func (o *Options) appendReasons(line []byte, reasons [][]byte) []byte {
	if len(reasons) == 1 {
		return o.appendCell(line, source.View(reasons[0]))
	}
	if len(reasons) == 0 || o.Terminal || !startsWithLetter(source.View(reasons[0])) {
		return o.appendCell(line, source.View(appendJoined(nil, reasons)))
	}
	line = appendDoubled(append(line, '"'), source.View(reasons[0]))
	for _, reason := range reasons[1:] {
		line = appendDoubled(append(line, "; "...), source.View(reason))
	}
	return append(line, '"')
}

// startsWithLetter is true of nearly all reasons, and of no formula.
func startsWithLetter(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first)
}

// appendDoubled appends text with each quotation mark twice.
func appendDoubled(line []byte, text string) []byte {
	for {
		at := strings.IndexByte(text, '"')
		if at < 0 {
			return append(line, text...)
		}
		line, text = append(append(line, text[:at+1]...), '"'), text[at+1:]
	}
}
