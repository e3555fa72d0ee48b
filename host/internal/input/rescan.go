package input

import (
	"context"
	"fmt"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Scan goes over every labelled row again. The rules' features are any of the
// dataset's, matched by column.
func (d *Dataset) Scan(ctx context.Context, rules *ruleset.RuleSet, each func(*Batch) error) error {
	byColumn := make(map[string]int, len(d.Features))
	for i, f := range d.Features {
		byColumn[f.Column] = i
	}
	held := &table.Table{Rows: d.Table.Rows}
	for _, f := range rules.Features {
		i, found := byColumn[f.Column]
		if f.Derived() {
			held.Columns = append(held.Columns, table.Column{})
			continue
		}
		if !found {
			return fmt.Errorf("the column %s is not among the table's features", cell.Quote(f.Column))
		}
		held.Columns = append(held.Columns, d.Table.Columns[i])
	}
	if d.RowNumbers == nil {
		return each(&Batch{Table: held, Labels: d.Labels, Weights: d.Weights})
	}
	labelled := *rules
	labelled.Target = d.Target
	s, err := d.reader.scanner(&labelled, ScanOptions{Labelled: true, Weight: d.weight})
	if err != nil {
		return err
	}
	return d.run(ctx, s, InTurn(each))
}

func (d *Dataset) run(ctx context.Context, s *Scanner, newStage func() Stage) error {
	summary, err := s.Run(ctx, newStage)
	if err == nil && summary.Rows != d.Rows {
		return d.changed()
	}
	return err
}

func (d *Dataset) changed() error { return d.reader.Errorf("the file changed while it was being read") }

// Close lets go of the file behind the dataset.
func (d *Dataset) Close() error { return d.reader.Close() }

// SelectFeatures returns a dataset with only the features for which keep returns true. It shares the rows and the file.
func (d *Dataset) SelectFeatures(keep func(*ruleset.Feature) bool) *Dataset {
	selected := *d
	selected.Features, selected.Declared, selected.Table = nil, nil, &table.Table{Rows: d.Table.Rows}
	for i, f := range d.Features {
		if keep(&f) {
			selected.Features, selected.Declared = append(selected.Features, f), append(selected.Declared, d.Declared[i])
			selected.Table.Columns = append(selected.Table.Columns, d.Table.Columns[i])
		}
	}
	return &selected
}
