package decisions

import (
	"io"
	"math"
	"strconv"
	"unsafe"

	"github.com/parquet-go/parquet-go"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/source"
)

// These bound memory, since a row group is held until it is complete.
const (
	rowGroupRows  = 256 << 10
	rowGroupBytes = 32 << 20
)

type parquetWriter struct {
	file           *parquet.GenericWriter[any]
	kept           []input.KeptColumn
	outcomes       []outcome
	starts         [][]parquet.Value // by position, the values up to the score
	columns        int
	hasReasonCodes bool

	heldRows, heldBytes int // since the last group
}

func newParquet(w io.Writer, names []string, outcomes []outcome, o Options) *parquetWriter {
	p := &parquetWriter{kept: o.Kept, outcomes: outcomes, columns: len(names), hasReasonCodes: o.hasReasonCodes}
	var nodes []parquet.Node
	// Statistics repeat a page's least and greatest text, however long those are.
	options := []parquet.WriterOption{parquet.Compression(&parquet.Snappy), parquet.DataPageStatistics(false)}
	for i, kept := range o.Kept {
		nodes = append(nodes, nodeOf(kept))
		if nodes[i].Type().Kind() == parquet.ByteArray {
			options = append(options, parquet.SkipPageBounds(names[i]))
		}
	}
	repeating := parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	nodes = append(nodes, repeating, repeating)
	for range outcomes[0].shares {
		nodes = append(nodes, parquet.Encoded(parquet.Leaf(parquet.DoubleType), &parquet.RLEDictionary))
	}
	if o.scored {
		nodes = append(nodes, parquet.Leaf(parquet.DoubleType))
	}
	nodes = append(nodes, parquet.String(), repeating) // for reasons and their codes, if there are any
	root := orderedGroup{Group: parquet.Group{}}
	for i, name := range names {
		root.Group[name] = parquet.Optional(nodes[i])
		root.fields = append(root.fields, parquet.Group{name: root.Group[name]}.Fields()...)
	}
	for _, outcome := range outcomes {
		values := []parquet.Value{textValue(outcome.class), textValue(outcome.rule)}
		for _, share := range outcome.shares {
			values = append(values, numberValue(share))
		}
		p.starts = append(p.starts, values)
	}
	p.file = parquet.NewGenericWriter[any](w, append(options, parquet.NewSchema("decisions", root))...)
	return p
}

// An orderedGroup keeps its fields in order, where a parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func nodeOf(kept input.KeptColumn) parquet.Node {
	if kept.Type != nil {
		return parquet.Leaf(kept.Type)
	}
	switch kept.Kind {
	case source.Integer:
		return parquet.Int(64)
	case source.Real:
		return parquet.Leaf(parquet.DoubleType)
	case source.Boolean:
		return parquet.Leaf(parquet.BooleanType)
	}
	return parquet.String()
}

// keptValue turns a cell back into the kind that its database or folder gave it.
func keptValue(kind source.Kind, text string) parquet.Value {
	switch {
	case text == "":
		return parquet.NullValue()
	case kind == source.Integer:
		n, _ := strconv.ParseInt(text, 10, 64)
		return parquet.Int64Value(n)
	case kind == source.Real:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return parquet.NullValue() // ARFF declares a type that its cells may not keep to
		}
		return parquet.DoubleValue(x)
	case kind == source.Boolean:
		return parquet.BooleanValue(text == "true")
	}
	return textValue(text)
}

func numberValue(x float64) parquet.Value {
	if math.IsNaN(x) {
		return parquet.NullValue()
	}
	return parquet.DoubleValue(x)
}

// textValue does not copy the text.
func textValue(text string) parquet.Value {
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text)))
}

func (p *parquetWriter) Close() error { return p.file.Close() }

func (p *parquetWriter) NewPart() Part {
	return &parquetPart{parquetWriter: p, values: make([][]parquet.Value, p.columns)}
}

type parquetPart struct {
	*parquetWriter
	values  [][]parquet.Value // by column
	reasons []byte            // the text of those values
	bytes   int               // of all texts among them
}

func (p *parquetPart) Encode(rows Rows) {
	p.reasons, p.bytes = p.reasons[:0], 0
	reasonsColumn := p.columns
	if rows.GetReasons != nil {
		reasonsColumn = p.encodeReasons(rows)
	}
	for column := range reasonsColumn {
		p.values[column] = p.values[column][:0]
		for row, position := range rows.Positions {
			switch own := column - len(p.kept); {
			case own < 0 && p.kept[column].Type != nil:
				p.addValue(column, rows.KeptValue(row, column))
			case own < 0:
				p.addValue(column, keptValue(p.kept[column].Kind, rows.Kept(row, column)))
			case own == probabilityColumn && rows.Scores != nil:
				p.addValue(column, numberValue(p.outcomes[position].getProbability(rows.Scores[row])))
			case own == scoreColumn:
				p.addValue(column, numberValue(rows.Scores[row]))
			default:
				p.addValue(column, p.starts[position][own])
			}
		}
	}
}

// encodeReasons fills the last columns, and returns the index of the first of them.
func (p *parquetPart) encodeReasons(rows Rows) int {
	column := p.columns - 1
	p.values[column] = p.values[column][:0]
	if p.hasReasonCodes {
		column--
		p.values[column] = p.values[column][:0]
	}
	for row := range rows.Positions {
		reasons, codes := rows.GetReasons(row)
		start := len(p.reasons)
		p.reasons = appendJoined(p.reasons, reasons)
		p.addValue(column, parquet.ByteArrayValue(p.reasons[start:]))
		if start = len(p.reasons); p.hasReasonCodes {
			p.reasons = appendCodes(p.reasons, codes)
			p.addValue(column+1, parquet.ByteArrayValue(p.reasons[start:]))
		}
	}
	return column
}

func (p *parquetPart) addValue(column int, v parquet.Value) {
	if v.Kind() == parquet.ByteArray {
		p.bytes += len(v.ByteArray())
	}
	defined := 1
	if v.IsNull() {
		defined = 0
	}
	p.values[column] = append(p.values[column], v.Level(0, defined, column))
}

func (p *parquetPart) Write() error {
	for column, writer := range p.file.ColumnWriters() {
		if _, err := writer.WriteRowValues(p.values[column]); err != nil {
			return err
		}
	}
	p.heldRows += len(p.values[0])
	p.heldBytes += p.bytes
	if p.heldRows < rowGroupRows && p.heldBytes < rowGroupBytes {
		return nil
	}
	p.heldRows, p.heldBytes = 0, 0
	return p.file.Flush()
}
