package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/internal/setting"
)

const (
	headBytes = 64 << 10
	headLines = 40 // the head has at least these, however long they are
)

// A TextFile is a file decoded to UTF-8.
type TextFile struct {
	Head []byte // the first whole lines

	*File
	encoding encoding.Encoding
	unread   io.Reader // all of a stream, until its one pass takes it
}

// OpenText reads the head of a file of text.
func (f *File) OpenText() (*TextFile, error) {
	t, x := f.table, &TextFile{File: f, encoding: encoding.Nop}
	if name := t.Options.Encoding; name != "" {
		named, err := htmlindex.Get(name)
		if err != nil {
			return nil, fmt.Errorf("%s takes a name such as utf-8, utf-16le, windows-1252 or shift_jis, not %s", setting.Encoding, cell.Quote(name))
		}
		if named != unicode.UTF8 {
			x.encoding = named
		}
	}
	return x, x.ReadHead(int64(t.Options.Header) + headLines)
}

// ReadHead makes the head hold some lines, if the file and MaxLineBytes allow.
func (x *TextFile) ReadHead(lines int64) error {
	r, err := x.decoded()
	var start bytes.Buffer
	for err == nil && start.Len() <= MaxLineBytes && CountLines(start.Bytes()) <= lines {
		_, err = io.CopyN(&start, r, int64(min(max(headBytes, start.Len()), MaxCellBytes)))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return x.table.unreadable(err)
	}
	x.Head = start.Bytes()
	if x.Disk == nil {
		x.unread = io.MultiReader(bytes.NewReader(x.Head), r)
	}
	if err == nil {
		x.Head = x.Head[:LastLineEnd(x.Head)]
		if len(x.Head) == 0 {
			return x.table.LongLine(1)
		}
	}
	return x.check(x.Head, 1)
}

// decoded returns the text from its start.
func (x *TextFile) decoded() (io.Reader, error) {
	if x.unread != nil {
		return x.unread, nil
	}
	r, err := x.unpacked()
	return transform.NewReader(r, unicode.BOMOverride(x.encoding.NewDecoder())), err
}

// check refuses lines whose bytes did not fit the encoding. UTF-8 comes
// through as it is, and other decoders put U+FFFD for such bytes.
func (x *TextFile) check(lines []byte, firstLine int64) error {
	decoded := x.encoding != encoding.Nop
	if utf8.Valid(lines) && (!decoded || !bytes.ContainsRune(lines, utf8.RuneError)) {
		return nil
	}
	name := "UTF-8"
	if decoded {
		name = x.table.Options.Encoding
	}
	return x.table.ErrorAt(firstLine+CountLines(lines[:bytes.IndexRune(lines, utf8.RuneError)]),
		"the text is not %s; name its encoding with %s, such as %s", name, setting.Encoding, setting.With(setting.Encoding, "windows-1252"))
}

func (t *Table) unreadable(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return t.Errorf("the file is cut short")
	}
	return t.Errorf("%w", err)
}
