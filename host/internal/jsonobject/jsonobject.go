// Package jsonobject walks flat JSON objects without allocating, for tables in
// JSON Lines and for the service's requests.
package jsonobject

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/parquet-go/jsonlite"

	"github.com/neurorule/nrhost/host/internal/cell"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Boolean
	Number
	String
	Array
	Object
)

// A Member is a key and its value. Both lie in the walker's text.
type Member struct {
	Key  string
	Kind Kind
	Text string // a string's content, or any other value as it is written
}

// A ValueError says that a key's value is malformed.
type ValueError struct {
	Key string
	Err error
}

func (e *ValueError) Error() string { return e.Err.Error() }

// A Walker reads JSON text, and unescapes its strings in place.
type Walker struct {
	Members []Member // of the last object, as far as it could be read

	// Lenient takes NaN and Infinity, which Python writes, and leaves it to the
	// caller to check the middle of a number or a string.
	Lenient bool

	tokens  jsonlite.Tokenizer
	scratch []byte
}

// Reset starts on a text, which the walker may change.
func (w *Walker) Reset(text []byte) {
	w.tokens = *jsonlite.Tokenize(unsafe.String(unsafe.SliceData(text), len(text)))
}

// Next returns the next token, or "" at the end of the text.
func (w *Walker) Next() string {
	token, _ := w.tokens.Next()
	return token
}

// Expect reads a token, which must be the given one.
func (w *Walker) Expect(wanted string) error {
	if token := w.Next(); token != wanted {
		return unexpected(token)
	}
	return nil
}

// ReadMembers reads the rest of an object, after its opening brace.
func (w *Walker) ReadMembers() error {
	w.Members = w.Members[:0]
	for token := w.Next(); token != "}"; token = w.Next() {
		if len(w.Members) > 0 {
			if token != "," {
				return unexpected(token)
			}
			token = w.Next()
		}
		key, err := w.unquote(token)
		if err == nil {
			err = w.Expect(":")
		}
		if err != nil {
			return err
		}
		kind, text, err := w.value(w.Next())
		if err != nil {
			return &ValueError{key, err}
		}
		w.Members = append(w.Members, Member{key, kind, text})
	}
	return nil
}

func (w *Walker) value(token string) (kind Kind, text string, err error) {
	switch {
	case token == "":
	case token[0] == '"':
		text, err = w.unquote(token)
		return String, text, err
	case token == "[":
		text, err = w.nested(token)
		return Array, text, err
	case token == "{":
		text, err = w.nested(token)
		return Object, text, err
	case token == "null":
		return Null, token, nil
	case token == "true" || token == "false":
		return Boolean, token, nil
	case w.isNumber(token):
		return Number, token, nil
	}
	return Null, "", unexpected(token)
}

func (w *Walker) isNumber(token string) bool {
	if !w.Lenient {
		return jsonlite.Valid(token)
	}
	return (token[0] == '-' || token[0]-'0' < 10) && token[len(token)-1]-'0' < 10 || token == "NaN" || token == "Infinity" || token == "-Infinity"
}

func (w *Walker) unquote(token string) (content string, err error) {
	if len(token) < 2 || token[0] != '"' || token[len(token)-1] != '"' || !w.Lenient && !jsonlite.Valid(token) {
		return "", unexpected(token)
	}
	content = token[1 : len(token)-1]
	if strings.IndexByte(content, '\\') < 0 {
		return content, nil
	}
	if w.scratch, err = jsonlite.AppendUnquote(w.scratch[:0], token); err != nil {
		return "", unexpected(token)
	}
	return content[:copy(unsafe.Slice(unsafe.StringData(content), len(content)), w.scratch)], nil
}

// nested returns the text of an array or object, given its first token.
func (w *Walker) nested(opening string) (string, error) {
	var token string
	for depth := 1; depth > 0; {
		token = w.Next()
		switch token {
		case "":
			return "", unexpected(token)
		case "{", "[":
			depth++
		case "}", "]":
			depth--
		}
	}
	start := unsafe.StringData(opening)
	text := unsafe.Slice(start, uintptr(unsafe.Pointer(unsafe.StringData(token)))-uintptr(unsafe.Pointer(start))+1)
	if !json.Valid(text) {
		return "", errors.New("a nested value is malformed")
	}
	return unsafe.String(start, len(text)), nil
}

func unexpected(token string) error {
	if token == "" {
		return errors.New("it ends too soon")
	}
	return fmt.Errorf("unexpected %s", cell.Quote(token))
}
