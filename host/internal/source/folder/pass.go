package folder

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/neurorule/nrhost/host/internal/source"
)

func (f *folder) Start(ctx context.Context, columns []int) (source.Pass, error) {
	return &pass{folder: f, ctx: ctx, columns: columns}, nil
}

// A pass goes over the files one after another.
type pass struct {
	*folder
	ctx     context.Context
	columns []int
	begun   int
	current *partPass // nil between two files
}

type partPass struct {
	*part
	rows source.Pass
}

func (p *pass) Next(b *source.Block) error {
	b.Part = 0
	for {
		if p.current == nil {
			if err := p.begin(); err != nil {
				return err
			}
		}
		if p.current.Types == nil {
			b.Numbers, b.Values = nil, nil // an earlier file may have been Parquet
		}
		b.Origin = p.current
		if err := p.current.rows.Next(b); !errors.Is(err, io.EOF) {
			return err
		}
		if err := p.Close(); err != nil {
			return err
		}
	}
}

func (p *pass) begin() error {
	if p.begun == len(p.files) {
		return io.EOF
	}
	opened, err := p.openPart(p.ctx, p.begun)
	if err != nil {
		return err
	}
	p.begun++
	p.current = &partPass{part: opened}
	if err := p.match(opened); err != nil {
		return err
	}
	var columns []int
	for _, column := range p.columns {
		if at := opened.from[column]; 0 <= at && at < len(opened.Columns) {
			columns, opened.Native[at] = append(columns, at), p.table.Native[column]
		}
	}
	p.current.rows, err = opened.Source.Start(p.ctx, columns)
	if closer, is := p.current.rows.(io.Closer); is && err == nil {
		opened.OnClose(closer.Close)
	}
	return err
}

func (p *pass) Parse(b *source.Block) error {
	from := b.Origin.(*partPass)
	if err := from.rows.Parse(b); err != nil {
		return err
	}
	from.arrange(b)
	b.Last = b.Last && from.number == len(p.files)
	b.Done = (float64(from.number-1) + b.Done) / float64(len(p.files))
	return nil
}

// Close closes the file that is being read.
func (p *pass) Close() error {
	if p.current == nil {
		return nil
	}
	defer func() { p.current = nil }()
	return p.current.Close()
}

// arrange makes a block of a part one of the whole table.
func (p *part) arrange(b *source.Block) {
	b.Part = p.number
	if b.Totals != 0 {
		b.Totals = source.LineOfPart(p.number, b.Totals)
	}
	width := len(p.Columns)
	if len(p.from) == width && slices.IsSorted(p.from) && p.from[0] == 0 && len(p.keys) == 0 {
		return
	}
	constants := make([]source.Span, len(p.keys))
	for i, key := range p.keys {
		constants[i] = b.Add(key[1])
	}
	for row, r := range b.Records {
		b.Records[row].First, b.Records[row].Cells = int32(len(b.Spans)), int32(len(p.from))
		for _, at := range p.from {
			var s source.Span
			switch {
			case at >= width:
				s = constants[at-width]
			case at >= 0:
				s = b.Spans[int(r.First)+at]
			}
			b.Spans = append(b.Spans, s)
		}
	}
	b.Numbers, b.Values = pick(b.Numbers, p.from, width), pick(b.Values, p.from, width)
}

func pick[T any](byColumn [][]T, from []int, width int) [][]T {
	if byColumn == nil {
		return nil
	}
	picked := make([][]T, len(from))
	for column, at := range from {
		if 0 <= at && at < width {
			picked[column] = byColumn[at]
		}
	}
	return picked
}
