package csv

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/neurorule/nrhost/host/internal/source"
)

// stride is the number of bytes that split looks at in one step.
const stride = 64

// split finds the rows and cells of a block of delimited text. It does the
// job of encoding/csv without a copy or an allocation for each row. After an
// error, the block holds the rows before it.
func split(t *source.Table, b *source.Block, separator byte) error {
	if n := len(b.Bytes); n > 0 && b.Bytes[n-1] != '\n' {
		b.Bytes = append(b.Bytes, '\n')
	}
	b.Bytes, b.Records = slices.Grow(b.Bytes, stride), b.Records[:0]
	text, spans := b.Bytes, b.Spans[:0]
	defer func() { b.Spans = spans }()

	const taken = -1 // for start: the cell has its span already
	start, line, current := 0, b.FirstLine, source.Record{Line: b.FirstLine}
	for base, next := 0, 0; base < len(text); base = next {
		if len(spans)-int(current.First) > source.MaxColumns+stride {
			return t.TooWide()
		}
		next = base + stride
		marks := markBits((*[stride]byte)(text[base:next]), separator)
		if next > len(text) {
			marks &= 1<<(len(text)-base) - 1
		}
		for marks != 0 {
			at := base + bits.TrailingZeros64(marks)
			marks &= marks - 1
			switch c := text[at]; {
			case c == separator:
				spans, start = append(spans, span(start, at)), at+1
			case c == '\n' || c == '\r':
				if c == '\n' && at > 0 && text[at-1] == '\r' {
					start = at + 1
					continue
				}
				if start != taken {
					spans = append(spans, span(start, at))
				}
				current.Cells = int32(len(spans)) - current.First
				b.Records = append(b.Records, current)
				line++
				start, current = at+1, source.Record{First: int32(len(spans)), Line: line}
			case c == '"' && opensCell(text[start:], at-start, separator):
				q, problem := readQuoted(text, at, separator)
				switch {
				case problem != "":
					return t.ErrorAt(line, "%s", problem)
				case q.literal:
				case text[q.end] == separator:
					q.end++
					spans, start = append(spans, q.content), q.end
				default:
					spans, start = append(spans, q.content), taken
				}
				line += q.lines
				marks &^= 1<<(q.end-base) - 1
				next = max(next, q.end)
			}
		}
	}
	return nil
}

func span(start, end int) source.Span { return source.Span{Start: int32(start), End: int32(end)} }

// markBits returns a bit for each byte that is the separator, a quote, or a
// control character up to CR. It tests eight bytes at a time.
func markBits(text *[stride]byte, separator byte) uint64 {
	const ones, low, high = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	const gather = 0x0002040810204081 // moves each byte's top bit into the top byte
	separators := ones * uint64(separator)
	var marks uint64
	for i := 0; i < stride; i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		ascii := word & low
		// Each sum carries into a byte's top bit unless that byte is a mark.
		plain := ((ascii^separators)+low)&((ascii^ones*'"')+low)&(ascii+ones*(0x7f-'\r')) | word
		marks = marks>>8 | (^plain&high)*gather&(0xff<<56)
	}
	return marks
}

// opensCell reports whether the quote at an offset comes first in its cell,
// spaces aside. Elsewhere, as in 5" nail, a quote is an ordinary character.
func opensCell(text []byte, at int, separator byte) bool {
	for at--; at >= 0; at-- {
		if c := text[at]; c != ' ' || c == separator {
			return endsCell(c, separator)
		}
	}
	return true
}

func endsCell(c, separator byte) bool { return c == separator || c == '\n' || c == '\r' }

// closingQuote returns the offset of the quote that closes the one at open, or
// -1, and whether there is a doubled quote or a control character between them.
func closingQuote(text []byte, open int) (at int, special bool) {
	for at = open + 1; at < len(text); at++ {
		switch c := text[at]; {
		case c > '"':
		case c != '"':
			special = special || c < ' '
		case at+1 < len(text) && text[at+1] == '"':
			special = true
			at++
		default:
			return at, special
		}
	}
	return -1, special
}

// A quoted is a cell that starts with a quote.
type quoted struct {
	content source.Span
	end     int   // where splitting goes on
	lines   int64 // the line ends inside
	literal bool  // as in `"Big" Joe`: the quotes are part of the text
}

func readQuoted(text []byte, open int, separator byte) (q quoted, problem string) {
	closing, special := closingQuote(text, open)
	if closing < 0 {
		return q, "a quote is never closed"
	}
	content := text[open+1 : closing]
	if special {
		q.lines = source.CountLines(content)
	}
	for q.end = closing + 1; text[q.end] == ' ' && separator != ' '; {
		q.end++
	}
	q.literal = !endsCell(text[q.end], separator)
	if q.literal {
		if q.lines > 0 || bytes.IndexByte(content, separator) >= 0 {
			problem = `text follows a closing quote; inside a quoted cell, write a quote as ""`
		}
		return q, problem
	}
	if special {
		content = unescape(content)
	}
	q.content = span(open+1, open+1+len(content))
	return q, ""
}

// unescape undoes doubled quotes and turns every line end into LF, in place.
func unescape(content []byte) []byte {
	plain := content[:0]
	for i := 0; i < len(content); i++ {
		c := content[i]
		if c == '"' || c == '\r' && i+1 < len(content) && content[i+1] == '\n' {
			i++
		}
		if c == '\r' {
			c = '\n'
		}
		plain = append(plain, c)
	}
	return plain
}

// lastRowEnd returns the offset after the last line end outside quotes, or 0.
func lastRowEnd(text []byte, separator byte) int {
	limit := source.LastLineEnd(text)
	text = text[:limit]
	rowEnd, outside := 0, 0 // no quoted cell has opened since outside
	for at := 0; at < limit; at++ {
		if text[at] != '"' {
			skip := bytes.IndexByte(text[at:], '"')
			if skip < 0 {
				break
			}
			at += skip
		}
		if !opensCell(text, at, separator) {
			continue
		}
		for end := at; end > outside; end-- {
			if c := text[end-1]; c == '\n' || c == '\r' {
				rowEnd = end
				break
			}
		}
		at, _ = closingQuote(text, at)
		if at < 0 {
			return rowEnd
		}
		at++ // what follows a closing quote is no quote
		outside = at
	}
	return limit
}
