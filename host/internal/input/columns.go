package input

import (
	"context"
	"math"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A typedColumn is a column of a table that is read as one type, in one pass.
type typedColumn interface {
	title() string
	newReader() columnReader
	// report says what reading changed, once the pass is over.
	report(*notices)
}

// A columnReader is one worker's view of a typedColumn.
type columnReader interface {
	// read runs beside other workers. Its result is valid until the next call.
	read(context.Context, *source.Block) (table.Column, error)
	// merge adds what the block showed to the column, in the worker's turn.
	merge(*source.Block) error
}

// A place is where a column is.
type place struct {
	reader *reader
	at     int
}

func (p place) title() string { return p.reader.Title(p.at) }

// typedColumn reads a column as a feature, of which rules mention some categories.
func (r *reader) typedColumn(f *ruleset.Feature, at int, mentioned []string) typedColumn {
	switch f.Type {
	case ruleset.Number:
		return r.numberColumn(f, at)
	case ruleset.Date:
		return r.dateColumn(f, at)
	case infer.Key:
		return &keyColumn{place: place{r, at}, missing: infer.NewVocabulary(&ruleset.Feature{}, nil, r.Missing[at])}
	}
	return &categoryColumn{place: place{r, at}, Vocabulary: infer.NewVocabulary(f, mentioned, r.Missing[at]), listed: len(f.Values) > 0}
}

// A keyColumn is read as a number for each text: see [infer.ComputeTextKey].
type keyColumn struct {
	place
	missing *infer.Vocabulary
	keys    []float64
}

func (c keyColumn) newReader() columnReader  { return &c }
func (*keyColumn) report(*notices)           {}
func (*keyColumn) merge(*source.Block) error { return nil }

func (c *keyColumn) read(_ context.Context, b *source.Block) (table.Column, error) {
	c.keys = c.keys[:0]
	for row := range b.Rows() {
		text := b.Cell(row, c.at)
		key := infer.ComputeTextKey(text)
		if len(c.reader.Missing[c.at]) > 0 && c.missing.Code(text) == table.Missing {
			key = math.NaN()
		}
		c.keys = append(c.keys, key)
	}
	return table.Column{Numbers: c.keys}, nil
}
