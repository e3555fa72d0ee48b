package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
)

// FindColumns finds the header among the top rows, and names the table's columns.
func FindColumns(t *source.Table, top []Row) (*Layout, error) {
	if len(top) == 0 {
		return nil, t.Errorf("the table is empty")
	}
	if names := t.Options.Columns; names != nil && t.Options.Header == 0 {
		t.Padded = top[0].Padded
		return &Layout{table: t, FirstLine: top[0].Line, lengths: usualLength(top)}, t.SetColumns(names)
	}
	at, err := findHeader(t, top)
	if err != nil {
		return nil, err
	}
	header, below := top[at], top[at+1:]
	if slices.ContainsFunc(header.Cells, func(name string) bool { return strings.Contains(name, "\x00") }) {
		return nil, t.ErrorAt(header.Line, "this is not UTF-8 text; if it is a table, name its encoding with %s, such as %s",
			setting.Encoding, setting.With(setting.Encoding, "utf-16le"))
	}
	if at > 0 {
		t.Notices = append(t.Notices, fmt.Sprintf("the column names are on %s; the text above them was passed over", t.Line(header.Line)))
	}
	names := header.Cells
	for names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	t.Padded = header.Padded
	l := &Layout{table: t, FirstLine: header.Next, header: names, lengths: append(usualLength(below), int32(len(header.Cells)))}
	switch {
	case t.Options.Columns != nil:
		names = t.Options.Columns
	case hasRowNames(header, below, t.Separator == ' '):
		names = append([]string{""}, names...)
	}
	return l, t.SetColumns(names)
}

// usualLength returns the number of cells that most rows have, if there is one.
func usualLength(rows []Row) []int32 {
	seen := map[int]int{}
	for _, r := range rows {
		seen[len(r.Cells)]++
		if 2*seen[len(r.Cells)] > len(rows) {
			return []int32{int32(len(r.Cells))}
		}
	}
	return nil
}

// hasRowNames recognises R's write.table, which starts each row with a quoted
// name and gives that column no cell in the header. A table that R or pandas
// prints in aligned columns does the same without quotes.
func hasRowNames(header Row, below []Row, aligned bool) bool {
	names, lastUsed := map[string]bool{}, false
	for _, r := range below {
		if !r.Quoted && !aligned || len(r.Cells) != len(header.Cells)+1 || names[r.Cells[0]] {
			return false
		}
		names[r.Cells[0]], lastUsed = true, lastUsed || r.Cells[len(header.Cells)] != ""
	}
	return (header.Quoted || aligned) && lastUsed
}

func findHeader(t *source.Table, top []Row) (int, error) {
	if line := int64(t.Options.Header); line != 0 {
		at := slices.IndexFunc(top, func(r Row) bool { return r.Line == line })
		if at < 0 {
			return 0, t.Errorf("%s: no row starts there", setting.With(setting.Header, line))
		}
		return at, nil
	}
	if t.Separator == ' ' && len(top[0].Cells) > 1 && hasRowNames(top[0], top[1:], true) {
		return 0, nil
	}
	at := firstFullRow(top)
	if top[at].HasNames(t.Need.Columns) {
		return at, nil
	}
	if found := slices.IndexFunc(top, func(r Row) bool { return len(t.Need.Columns) > 1 && r.HasNames(t.Need.Columns) }); found >= 0 {
		return found, nil
	}
	below := slices.DeleteFunc(slices.Clone(top[at+1:]), func(r Row) bool { return r.Filled > 1 && slices.Equal(r.Cells, top[at].Cells) })
	if column, is := looksLikeData(top[at], below); is {
		return 0, t.ErrorAt(top[at].Line, "there seems to be no header, since %s in column %d looks like a value; "+
			"name the columns with %s, or pass %s if these are the names",
			cell.Quote(top[at].Cells[column]), column+1, setting.Columns, setting.With(setting.Header, top[at].Line))
	}
	return at, nil
}

// HasNames reports whether a row holds some names, in any spelling.
func (r Row) HasNames(names []string) bool {
	if len(names) == 0 || r.Filled < len(names) {
		return false
	}
	keys := map[string]bool{}
	for _, text := range r.Cells {
		keys[cell.NameKey(text)] = true
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !keys[cell.NameKey(name)] })
}

// firstFullRow returns the first row that is about as full as the table's
// rows are. Titles and export details above it have fewer cells.
func firstFullRow(top []Row) int {
	usual := usualFill(top)
	full := func(r Row) bool {
		indexed := r.Cells[0] == "" && r.Filled == len(r.Cells)-1
		return 3*r.Filled > 2*usual || indexed && r.Filled+1 >= usual
	}
	first := slices.IndexFunc(top, full)
	// A table of two columns is no fuller than "Exported:,2024-01-31" above it,
	// but an empty line parts them.
	for at := first + 1; at < len(top) && top[first].Filled == 2; at++ {
		if r := top[at]; r.Line > top[at-1].Next {
			if full(r) && !isDetail(r) && slices.ContainsFunc(top[first:at], isDetail) && !isValue(top[at-1].Cells[0]) &&
				at+1 < len(top) && isValue(top[at+1].Cells[0]) {
				return at
			}
			break
		}
	}
	return first
}

func isDetail(r Row) bool {
	return strings.HasSuffix(r.Cells[0], ":") || slices.ContainsFunc(r.Cells, isValue)
}

// usualFill returns the number of filled cells in a typical row: the median,
// with each row weighted by its filled cells. One overfull row cannot set it.
func usualFill(top []Row) int {
	rows := slices.SortedFunc(slices.Values(top), func(a, b Row) int { return cmp.Compare(b.Filled, a.Filled) })
	cells := 0
	for _, r := range rows {
		cells += r.Filled
	}
	at := 0
	for seen := rows[0].Filled; 2*seen < cells; seen += rows[at].Filled {
		at++
	}
	return rows[min(max(at, 1), len(rows)-1)].Filled
}

func isValue(text string) bool { return cell.Parse(text).Form != 0 || cell.IsDate(text) }

// looksLikeData reports whether a row is like those below it, and a column
// that shows it: no column of numbers has a name, or most cells come again.
func looksLikeData(header Row, below []Row) (column int, is bool) {
	var numbers, repeats []int
	counts := true // the names are 0, 1, 2 and so on, as pandas makes them up
	for column, name := range header.Cells {
		numeric, repeated := columnBelow(below, column, name)
		switch {
		case name == "" || cell.NoNumber(name):
		case cell.Parse(name).Form != 0:
			counts = counts && name == strconv.Itoa(len(numbers))
			numbers = append(numbers, column)
		case numeric:
			return 0, false
		case repeated:
			repeats = append(repeats, column)
		}
	}
	switch {
	case len(numbers) > 0 && (!counts || len(numbers) < 3 || len(repeats) > 0):
		return numbers[0], true
	case 2*len(repeats) > header.Filled:
		return repeats[0], true
	}
	return 0, false
}

// columnBelow reports whether a column is mostly numbers, and whether the name
// is among its values.
func columnBelow(rows []Row, column int, name string) (numeric, repeated bool) {
	numbers, filled := 0, 0
	for _, r := range rows {
		if column >= len(r.Cells) || r.Cells[column] == "" {
			continue
		}
		filled++
		repeated = repeated || r.Cells[column] == name
		if cell.Parse(r.Cells[column]).Form != 0 {
			numbers++
		}
	}
	return 2*numbers > filled && !repeated, repeated
}
