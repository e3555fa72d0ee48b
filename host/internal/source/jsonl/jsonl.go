// Package jsonl reads JSON Lines, whose columns are the keys of its objects.
package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/jsonobject"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
)

type jsonLines struct {
	table   *source.Table
	keys    []string       // as written, parallel to the columns
	columns map[string]int // by key
}

// Recognise reports whether a text starts with JSON objects, perhaps in an
// array or after a comment or a code fence.
func Recognise(head []byte) bool {
	if opensWith(head, `{"`) || opensWith(head, "{}") || opensWith(head, "[{") {
		return true
	}
	second := head[source.LineLength(head):]
	return json.Valid(second[:source.LineLength(second)]) && opensWith(second, `{"`) && bytes.IndexAny(head, "#/`") == 0
}

// opensWith reports whether a text starts with some characters, spaces aside.
func opensWith(text []byte, characters string) bool {
	for i := range len(characters) {
		text = bytes.TrimLeft(text, " \t\r\n")
		if len(text) == 0 || text[0] != characters[i] {
			return false
		}
		text = text[1:]
	}
	return true
}

// Open finds the keys of a text's objects.
func Open(ctx context.Context, t *source.Table, x *source.TextFile) error {
	if opensWith(x.Head, "[{") {
		return t.Errorf("this is a JSON array; write one object on each line, as `jq -c '.[]'` does")
	}
	j := &jsonLines{table: t, columns: map[string]int{}}
	t.Format, t.Sparse = "JSON Lines", !t.Options.AbsentAsMissing
	t.Source = &source.TextRows{Text: x, Terse: true, LastEnd: source.LastLineEnd, Parse: j.parse}
	err := j.findKeys(&source.Block{Bytes: slices.Clone(x.Head), FirstLine: 1})
	if err == nil && t.Options.AbsentAsMissing && t.Rereadable {
		err = j.findLateKeys(ctx)
	}
	if err == nil && len(t.Columns) == 0 {
		return t.Errorf("the table is empty")
	}
	return err
}

// findKeys adds a column for each new key in a block.
func (j *jsonLines) findKeys(b *source.Block) error {
	t := j.table
	return j.objects(b, func(_ int64, members []jsonobject.Member) error {
		for _, m := range members {
			if _, known := j.columns[m.Key]; !known {
				if err := t.AddColumn(m.Key, source.Literal); err != nil {
					return err
				}
				key := strings.Clone(m.Key)
				j.columns[key], j.keys = len(t.Columns)-1, append(j.keys, key)
			}
			if m.Kind >= jsonobject.String {
				t.Kinds[j.columns[m.Key]] = source.Text
			}
		}
		return nil
	})
}

// findLateKeys looks through the whole file for keys that its first rows lack.
func (j *jsonLines) findLateKeys(ctx context.Context) error {
	pass, err := j.table.Source.Start(ctx, nil)
	for b := new(source.Block); err == nil; {
		err = pass.Next(b)
		if err == nil {
			err = cmp.Or(j.findKeys(b), ctx.Err())
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

const absentHint = "; write null for a missing value, or pass " + setting.AbsentAsMissing

func (j *jsonLines) parse(b *source.Block, needed []int) error {
	t := j.table
	b.Records, b.Spans = b.Records[:0], b.Spans[:0]
	lastSeen := make([]int64, len(t.Columns)) // the line on which each key last came
	return j.objects(b, func(line int64, members []jsonobject.Member) error {
		cells := b.AddRow(line, len(t.Columns))
		for i, m := range members {
			column, known := i, i < len(j.keys) && j.keys[i] == m.Key
			if !known {
				column, known = j.columns[m.Key]
			}
			switch {
			case !known && t.Need.All:
				return t.ErrorAt(line, "the key %s is not in the first rows%s", cell.Quote(m.Key), absentHint)
			case !known:
				continue
			case lastSeen[column] == line:
				return t.ErrorAt(line, "the key %s comes twice", cell.Quote(m.Key))
			case m.Kind != jsonobject.Null:
				cells[column] = b.SpanOf(m.Text)
			}
			lastSeen[column] = line
		}
		for _, column := range needed {
			if t.Sparse && lastSeen[column] != line {
				return t.ErrorAt(line, "the key %s is absent%s", cell.Quote(t.Columns[column]), absentHint)
			}
		}
		return nil
	})
}

// objects calls visit with the members of each object in a block.
func (j *jsonLines) objects(b *source.Block, visit func(line int64, members []jsonobject.Member) error) error {
	w := jsonobject.Walker{Lenient: true}
	for rest, line := b.Bytes, b.FirstLine; len(rest) > 0; line++ {
		text := rest[:source.LineLength(rest)]
		rest = rest[len(text):]
		if len(bytes.TrimSpace(text)) == 0 || slices.Contains(j.table.Options.SkipLines, int(line)) {
			continue
		}
		w.Reset(text)
		if err := cmp.Or(w.Expect("{"), w.ReadMembers(), w.Expect("")); err != nil {
			return j.table.ErrorAt(line, "the line is not one JSON object: %w", err)
		}
		if err := visit(line, w.Members); err != nil {
			return err
		}
	}
	return nil
}
