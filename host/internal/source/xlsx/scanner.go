package xlsx

import (
	"cmp"
	"context"
	"errors"
	"html"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/neurorule/nrhost/host/internal/source"
)

// A scanner goes over the tags of a sheet or of its texts. It does the job of
// encoding/xml on those large, plain parts without an allocation for each tag.
type scanner struct {
	name, attributes string // of the current tag; the name has no prefix
	rawTag           string // all between its brackets
	before           string // the raw text between the last tag and this one
	closing, empty   bool   // it is </name>, or <name/>
	err              error

	from   io.Reader
	buffer []byte
	rest   string // what is unread of the buffer
}

func newScanner(from io.Reader) *scanner { return &scanner{from: from, buffer: make([]byte, 64<<10)} }

// next moves to the next tag. The texts of the last one are no longer valid.
func (s *scanner) next() bool {
	start, end := findTag(s.rest)
	for end < 0 {
		if !s.fill() {
			return false
		}
		start, end = findTag(s.rest)
	}
	tag := s.rest[start+1 : end]
	s.before, s.rawTag, s.rest = s.rest[:start], tag, s.rest[end+1:]
	tag, s.closing = strings.CutPrefix(tag, "/")
	tag, s.empty = strings.CutSuffix(tag, "/")
	first, at := 0, 0
	for ; at < len(tag) && tag[at] > ' '; at++ {
		if tag[at] == ':' {
			first = at + 1
		}
	}
	s.name, s.attributes = tag[first:at], tag[at:]
	return true
}

// findTag returns where the < and > of the first tag are, or an end of -1.
func findTag(text string) (start, end int) {
	for start < len(text) && text[start] != '<' {
		start++
	}
	for end = start + 1; end < len(text); end++ {
		switch c := text[end]; c {
		case '>':
			return start, end
		case '"', '\'':
			for end++; end < len(text) && text[end] != c; {
				end++
			}
		case '!':
			return findSection(text, start)
		}
	}
	return start, -1
}

// findSection is findTag for a comment or for CDATA, which may hold anything.
func findSection(text string, start int) (_, end int) {
	closer := "-->"
	if strings.HasPrefix(text[start:], "<![") {
		closer = "]]>"
	}
	length := strings.Index(text[start:], closer)
	if length < 0 {
		return start, -1
	}
	return start, start + length + len(closer) - 1
}

// fill reads more, and reports whether there was any.
func (s *scanner) fill() bool {
	switch {
	case s.err != nil:
		return false
	case len(s.rest) > source.MaxLineBytes:
		s.err = errors.New("a cell is far too long")
		return false
	case 2*len(s.rest) > len(s.buffer):
		s.buffer = make([]byte, 2*len(s.buffer))
	}
	kept := copy(s.buffer, s.rest)
	size := kept
	var err error
	for size < len(s.buffer) && err == nil {
		var n int
		n, err = s.from.Read(s.buffer[size:])
		size += n
	}
	if !errors.Is(err, io.EOF) {
		s.err = err
	}
	s.rest = source.View(s.buffer[:size])
	return size > kept
}

// skipNear passes over the stretches in which a name does not occur at all.
func (s *scanner) skipNear(ctx context.Context, name string) {
	for ctx.Err() == nil && !strings.Contains(s.rest, name) {
		s.rest = s.rest[max(0, strings.LastIndexByte(s.rest, '<')):]
		if !s.fill() {
			return
		}
	}
}

func (s *scanner) opens(name string) bool { return s.name == name && !s.closing }

// within moves to the next tag inside an element, and is false at its end.
func (s *scanner) within(name string) bool {
	if s.empty && s.name == name {
		return false
	}
	if !s.next() {
		s.err = cmp.Or(s.err, io.ErrUnexpectedEOF)
		return false
	}
	return !s.closing || s.name != name
}

// nextAttribute takes the first attribute off the current tag. The name is empty if none is left.
func (s *scanner) nextAttribute() (name, value string) {
	text, start := s.attributes, 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	for open := start; open < len(text); open++ {
		if quote := text[open]; quote == '"' || quote == '\'' {
			end := open + 1
			for end < len(text) && text[end] != quote {
				end++
			}
			nameEnd := start
			for nameEnd < open && text[nameEnd] > ' ' && text[nameEnd] != '=' {
				nameEnd++
			}
			s.attributes = text[min(end+1, len(text)):]
			return text[start:nameEnd], text[open+1 : end]
		}
	}
	return "", ""
}

func (s *scanner) attribute(wanted string) string {
	for {
		if name, value := s.nextAttribute(); name == wanted || name == "" {
			return value
		}
	}
}

// plainValue takes the rest of a cell in one step, if it is only digits in <v>, as most are.
func (s *scanner) plainValue() (digits string, taken bool) {
	const opening, closing = "<v>", "</v></c>"
	if s.empty || !strings.HasPrefix(s.rest, opening) {
		return "", false
	}
	end := len(opening)
	for end < len(s.rest) && '-' <= s.rest[end] && s.rest[end] <= '9' {
		end++
	}
	if !strings.HasPrefix(s.rest[end:], closing) {
		return "", false
	}
	digits, s.rest = s.rest[len(opening):end], s.rest[end+len(closing):]
	return digits, true
}

// appendText appends the text of the element that has just opened.
func (s *scanner) appendText(to []byte, name string) []byte {
	if s.empty {
		return to
	}
	for s.within(name) {
		to = append(to, unescape(s.before)...)
		if literal, is := strings.CutPrefix(s.rawTag, "![CDATA["); is {
			to = append(to, strings.TrimSuffix(literal, "]]")...)
		}
	}
	return append(to, unescape(s.before)...)
}

// appendRuns appends a text that may be in several runs, without its phonetic guide.
func (s *scanner) appendRuns(to []byte, name string) []byte {
	for s.within(name) {
		switch {
		case s.opens("t"):
			to = s.appendText(to, "t")
		case s.opens("rPh"):
			s.skip("rPh")
		}
	}
	return to
}

// skip moves to the end of the element that has just opened.
func (s *scanner) skip(name string) {
	for more := true; more; {
		more = s.within(name)
	}
}

var codedCharacter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`) })

// unescape undoes XML's entities and Excel's own _x000D_, and drops CR.
func unescape(text string) string {
	for i := range len(text) {
		if c := text[i]; c == '&' || c == '_' || c == '\r' {
			text = html.UnescapeString(text)
			if strings.Contains(text, "_x") {
				text = codedCharacter().ReplaceAllStringFunc(text, func(code string) string {
					r, _ := strconv.ParseUint(code[2:6], 16, 16)
					return string(rune(r))
				})
			}
			return strings.ReplaceAll(text, "\r", "")
		}
	}
	return text
}
