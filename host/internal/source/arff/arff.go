// Package arff reads Weka's attribute-relation files, dense or sparse.
package arff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/host/internal/source/grid"
)

// A relation is the header of a file.
type relation struct {
	table *source.Table
	zeros []string // by column: what a sparse row leaves out
}

// Recognise reports whether the first line that is no comment names a relation.
func Recognise(head []byte) bool {
	for len(head) > 0 {
		length := source.LineLength(head)
		if line := strings.TrimSpace(source.View(head[:length])); !isComment(line) {
			return strings.EqualFold(strings.Fields(line)[0], "@relation")
		}
		head = head[length:]
	}
	return false
}

func isComment(line string) bool { return line == "" || line[0] == '%' }

// Open reads the attributes of a text.
func Open(t *source.Table, x *source.TextFile) error {
	t.Format = "ARFF"
	r := &relation{table: t}
	for offset, line := 0, int64(1); ; line++ {
		if offset == len(x.Head) {
			if err := x.ReadHead(2 * line); err != nil {
				return err
			}
		}
		if offset >= len(x.Head) {
			return t.Errorf("the header has no @data line")
		}
		length := source.LineLength(x.Head[offset:])
		words := tokens{rest: slices.Clone(x.Head[offset : offset+length])}
		offset += length
		switch keyword, _ := words.next(); strings.ToLower(keyword) {
		case "", "@relation":
		case "@attribute":
			if err := r.addAttribute(&words, line); err != nil {
				return err
			}
		case "@data":
			if len(t.Columns) == 0 {
				return t.Errorf("the table is empty")
			}
			t.Source = &source.TextRows{Text: x, Offset: offset, Terse: true, LastEnd: source.LastLineEnd, Parse: r.parse}
			return x.ReadHead(line + grid.TopLines)
		default:
			return t.ErrorAt(line, "%s is neither @attribute nor @data", cell.Quote(keyword))
		}
	}
}

func (r *relation) addAttribute(words *tokens, line int64) error {
	name, _ := words.next()
	kind, zero := source.Text, ""
	switch declared, _ := words.next(); strings.ToLower(declared) {
	case "numeric", "real", "integer":
		kind, zero = source.Real, "0"
	case "{":
		kind = source.Nominal
		zero, _ = words.next()
	case "string", "date":
	default:
		return r.table.ErrorAt(line, "the attribute %s has the type %s, which is not read", cell.Quote(name), cell.Quote(declared))
	}
	r.zeros = append(r.zeros, zero)
	return r.table.AddColumn(name, kind)
}

func (r *relation) parse(b *source.Block, _ []int) error {
	b.Records, b.Spans = b.Records[:0], b.Spans[:0]
	size, zeros := len(b.Bytes), make([]source.Span, len(r.zeros))
	for column, zero := range r.zeros {
		zeros[column] = b.Add(zero)
	}
	for rest, line := b.Bytes[:size], b.FirstLine; len(rest) > 0; line++ {
		words := tokens{rest: rest[:source.LineLength(rest)]}
		rest = rest[len(words.rest):]
		first, quoted := words.next()
		if first == "" && !quoted || slices.Contains(r.table.Options.SkipLines, int(line)) {
			continue
		}
		cells := b.AddRow(line, len(zeros))
		var err error
		if first == "{" && !quoted {
			copy(cells, zeros)
			err = readSparse(b, &words, cells)
		} else {
			err = readDense(b, &words, cells, first, quoted)
		}
		if err := cmp.Or(err, words.end()); err != nil {
			return r.table.ErrorAt(line, "%w", err)
		}
	}
	return nil
}

func readDense(b *source.Block, words *tokens, cells []source.Span, word string, quoted bool) error {
	for column := range cells {
		if column > 0 {
			word, quoted = words.next()
		}
		if word == "" && !quoted {
			return fmt.Errorf("the row has %d of the table's %d values; write ? for a missing one", column, len(cells))
		}
		cells[column] = spanOf(b, word, quoted)
	}
	return nil
}

func readSparse(b *source.Block, words *tokens, cells []source.Span) error {
	for index, _ := words.next(); index != "}"; index, _ = words.next() {
		column, err := strconv.Atoi(index)
		if err != nil || column < 0 || column >= len(cells) {
			return fmt.Errorf("%s is not the number of an attribute", cell.Quote(index))
		}
		word, quoted := words.next()
		cells[column] = spanOf(b, word, quoted)
	}
	return nil
}

func spanOf(b *source.Block, word string, quoted bool) source.Span {
	if word == "?" && !quoted {
		return source.Span{}
	}
	return b.SpanOf(word)
}
