package xlsx

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/source"
)

const maxMerges = 2_000_000

// A merge is a range of cells that all show the value of its first.
type merge struct {
	left, right int
	top, bottom int64
	value       string      // once a pass has reached the first cell
	span        source.Span // of the value, in the current block
}

// readMerges returns a sheet's merged ranges from a line on, by their first
// line. They are listed after the rows, so this goes over all of the sheet.
func (w *workbook) readMerges(ctx context.Context, part string, firstLine int64) ([]merge, error) {
	xml, err := w.open(part)
	if err != nil {
		return nil, w.table.Damaged(err)
	}
	defer xml.Close()
	var merges []merge
	s := newScanner(xml)
	s.skipNear(ctx, "mergeCell")
	for ctx.Err() == nil && s.next() {
		if !s.opens("mergeCell") {
			continue
		}
		from, to, _ := strings.Cut(s.attribute("ref"), ":")
		left, top := splitReference(from)
		right, bottom := splitReference(to)
		m := merge{left: left, right: right}
		m.top, _ = strconv.ParseInt(top, 10, 64)
		m.bottom, _ = strconv.ParseInt(bottom, 10, 64)
		if m.top >= firstLine && left >= 0 && left < len(w.table.Columns) {
			merges = append(merges, m)
		}
		if len(merges) > maxMerges {
			return nil, w.table.Errorf("the sheet has more than the limit of %d merged ranges; save it as CSV", maxMerges)
		}
	}
	if s.err != nil {
		return nil, w.table.Damaged(s.err)
	}
	slices.SortStableFunc(merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
	return merges, ctx.Err()
}

// A filler gives merged cells their values, as the rows go by.
type filler struct {
	coming []merge
	open   []merge
}

func (f *filler) fill(b *source.Block, width int) {
	if len(f.coming)+len(f.open) == 0 {
		return
	}
	for i, m := range f.open {
		f.open[i].span = b.Add(m.value)
	}
	for row, r := range b.Records {
		for ; len(f.coming) > 0 && f.coming[0].top <= r.Line && len(f.open) <= width; f.coming = f.coming[1:] {
			if m := f.coming[0]; m.top == r.Line {
				m.value, m.span = strings.Clone(b.Text(row, m.left)), b.Spans[int(r.First)+m.left]
				f.open = append(f.open, m)
			}
		}
		for _, m := range f.open {
			for column := m.left; column <= min(m.right, width-1) && r.Line <= m.bottom; column++ {
				b.Spans[int(r.First)+column] = m.span
			}
		}
		f.open = slices.DeleteFunc(f.open, func(m merge) bool { return m.bottom <= r.Line })
	}
}
