package xlsx

import (
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source/grid"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
)

// promise is how likely a sheet is to be the one meant.
type promise int

const (
	emptySheet promise = iota
	notesSheet
	tableSheet
	neededSheet // it has the columns that the caller expects
)

// chooseSheet returns the sheet that was named, or the first of the most promising.
func (w *workbook) chooseSheet() (int, error) {
	t := w.table
	var names, filled []string
	for _, s := range w.Sheets {
		names = append(names, s.Name)
	}
	if wanted := t.Options.Sheet; wanted != "" {
		at := slices.IndexFunc(names, func(name string) bool { return cell.Key(name) == cell.Key(wanted) })
		if at < 0 {
			return 0, t.Errorf("there is no sheet %s%s; the sheets are %s", cell.Quote(wanted), phrase.DidYouMean(wanted, names), cell.List(names))
		}
		return at, nil
	}
	if len(names) == 1 {
		return 0, nil
	}
	chosen, best := 0, emptySheet
	for i, s := range w.Sheets {
		if s.State != "" && s.State != "visible" {
			continue
		}
		p := w.promiseOf(w.paths[s.ID])
		if p > best {
			chosen, best = i, p
		}
		if p > emptySheet {
			filled = append(filled, s.Name)
		}
	}
	if best == emptySheet {
		return 0, t.Errorf("the table is empty")
	}
	if len(filled) > 1 {
		t.Name += ", sheet " + cell.Quote(names[chosen])
		t.Notices = append(t.Notices, fmt.Sprintf("read the sheet %s; %s chooses among %s", cell.Quote(names[chosen]), setting.Sheet, cell.List(filled)))
	}
	return chosen, nil
}

func (w *workbook) promiseOf(part string) promise {
	const fewestTableRows = 6 // a cover sheet has a few lines of details
	top, _, err := w.topRows(part)
	switch {
	case err != nil:
		return tableSheet // so that damage is reported, and no other sheet read in its place
	case len(top) == 0:
		return emptySheet
	case slices.ContainsFunc(top, func(r grid.Row) bool { return r.HasNames(w.table.Need.Columns) }):
		return neededSheet
	case len(slices.DeleteFunc(top, func(r grid.Row) bool { return r.Filled < 2 })) >= fewestTableRows:
		return tableSheet
	}
	return notesSheet
}
