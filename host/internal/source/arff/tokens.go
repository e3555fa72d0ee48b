package arff

import (
	"bytes"
	"errors"
	"strings"

	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
)

// tokens splits a line into words and braces. Commas and spaces part them, and
// % starts a comment. It undoes the escapes in quoted words in place.
type tokens struct {
	rest     []byte
	unclosed bool
}

// next returns the next token, which is empty and not quoted at the line's end.
func (t *tokens) next() (word string, quoted bool) {
	t.rest = bytes.TrimLeft(t.rest, ", \t\r\n")
	if len(t.rest) == 0 || t.rest[0] == '%' {
		return "", false
	}
	if c := t.rest[0]; c == '\'' || c == '"' {
		return t.unquote(c), true
	}
	end := bytes.IndexAny(t.rest, ", \t\r\n{}")
	if end < 0 {
		end = len(t.rest)
	}
	end = max(end, 1)
	word, t.rest = source.View(t.rest[:end]), t.rest[end:]
	return word, false
}

func (t *tokens) unquote(quote byte) string {
	word := t.rest[1:1]
	for at := 1; at < len(t.rest); at++ {
		c := t.rest[at]
		if c == quote {
			t.rest = t.rest[at+1:]
			return source.View(word)
		}
		if c == '\\' && at+1 < len(t.rest) {
			at++
			c = t.rest[at]
			if control := strings.IndexByte("ntr", c); control >= 0 {
				c = "\n\t\r"[control]
			}
		}
		word = append(word, c)
	}
	t.rest, t.unclosed = nil, true
	return ""
}

// end refuses a row that goes on.
func (t *tokens) end() error {
	switch word, quoted := t.next(); {
	case t.unclosed:
		return errors.New("a quote is never closed")
	case word == "{":
		return errors.New("the row has a weight in braces; make that an attribute, and name it with " + setting.Weight)
	case word != "" || quoted:
		return errors.New("the row has more values than there are attributes; put a value that holds a space or a comma in quotes")
	}
	return nil
}
