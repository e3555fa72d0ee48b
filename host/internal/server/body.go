package server

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"unicode/utf8"

	"github.com/neurorule/nrhost/host/internal/jsonobject"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// A member is one key of a JSON record, and its value.
type member = jsonobject.Member

// A body is a request's JSON. The texts of its members share its memory, so
// none may be kept after the request.
type body struct {
	data    bytes.Buffer
	walker  jsonobject.Walker
	isUTF8  bool
	isBatch bool
}

func (b *body) read(w http.ResponseWriter, r *http.Request, limit int64) *refusal {
	b.data.Reset()
	var err error
	if r.ContentLength > limit {
		err = &http.MaxBytesError{Limit: limit}
	} else {
		_, err = b.data.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
	}
	if err != nil {
		return unreadable(err)
	}
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return refuse(http.StatusUnsupportedMediaType, "the body must not be compressed")
	}
	return nil
}

func unreadable(err error) *refusal {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d bytes", large.Limit)
	}
	if errors.Is(err, errBusy) {
		return refuse(http.StatusServiceUnavailable, "%v", errBusy)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "the body did not arrive in time")
	}
	return refuse(http.StatusBadRequest, "the body is cut short or malformed")
}

// eachRecord calls use with the members of each record, and stops at the first
// fault. The caller must not act on any record until it returns nil.
func (b *body) eachRecord(maxBatch int, use func([]member) error) *refusal {
	data := bytes.TrimPrefix(b.data.Bytes(), []byte("\ufeff"))
	b.walker.Reset(data)
	b.isUTF8 = utf8.Valid(data)
	var refused *refusal
	switch token := b.walker.Next(); token {
	case "{":
		b.isBatch = false
		if err := b.record(token, use); err != nil {
			refused = badRequest(err)
		}
	case "[":
		b.isBatch = true
		refused = b.batch(maxBatch, use)
	default:
		refused = refuse(http.StatusBadRequest, "the body must be a JSON object or an array of them, in UTF-8")
	}
	if refused == nil && b.walker.Next() != "" {
		return refuse(http.StatusBadRequest, "there is more after the JSON; send several records as one array")
	}
	return refused
}

func (b *body) batch(maxBatch int, use func([]member) error) *refusal {
	for index, token := 0, b.walker.Next(); token != "]"; index, token = index+1, b.walker.Next() {
		if token == "" || index > 0 && token != "," {
			return refuse(http.StatusBadRequest, "the array is not valid JSON")
		}
		if index == maxBatch {
			return refuse(http.StatusRequestEntityTooLarge, "the array has more than the limit of %d records", maxBatch)
		}
		if index > 0 {
			token = b.walker.Next()
		}
		if err := b.record(token, use); err != nil {
			refused := badRequest(fmt.Errorf("record %d: %w", index, err))
			refused.Record = new(index)
			return refused
		}
	}
	return nil
}

// record reads the record that starts with a token.
func (b *body) record(token string, use func([]member) error) error {
	if token != "{" {
		return errors.New("a record must be a JSON object")
	}
	err := b.walker.ReadMembers()
	members := b.walker.Members
	for i := 0; i < len(members) && !b.isUTF8; i++ {
		if m := members[i]; !utf8.ValidString(m.Key + m.Text) {
			return &eval.FieldError{Column: m.Key, Problem: "is not in UTF-8"}
		}
	}
	if err == nil {
		return use(members)
	}
	if bad, is := errors.AsType[*jsonobject.ValueError](err); is {
		return &eval.FieldError{Column: bad.Key, Problem: "has a value that is not valid JSON"}
	}
	if len(members) > 0 {
		return &eval.FieldError{Column: members[len(members)-1].Key, Problem: "is followed by text that is not valid JSON"}
	}
	return errors.New("the record is not valid JSON; keys need double quotes")
}
