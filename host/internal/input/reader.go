package input

import (
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
)

// A reader is an open table, and what the options say of its cells.
type reader struct {
	*infer.Table
	options Options
	marks   *infer.DecimalMarks
}

func openReader(ctx context.Context, path string, o Options, need source.Need) (*reader, error) {
	switch {
	case !slices.Contains([]string{"", "point", "comma"}, o.Decimal):
		return nil, fmt.Errorf("%s is point or comma, not %s", setting.Decimal, cell.Quote(o.Decimal))
	case !slices.Contains([]string{"", "whole", "fraction"}, o.Percent):
		return nil, fmt.Errorf("%s is whole or fraction, not %s", setting.Percent, cell.Quote(o.Percent))
	case o.DateOrder != "" && infer.DateOrders[o.DateOrder] == 0:
		return nil, fmt.Errorf("%s is dmy, mdy or ymd, not %s", setting.DateOrder, cell.Quote(o.DateOrder))
	}
	t := o.shared
	if t == nil {
		var err error
		if t, err = openTable(ctx, path, o.Layout, need); err != nil {
			return nil, err
		}
	}
	return &reader{Table: infer.NewTable(t), options: o, marks: infer.NewDecimalMarks(t, o.Decimal)}, nil
}

// Close lets go of the table, unless it is shared.
func (r *reader) Close() error {
	if r.options.shared != nil {
		return nil
	}
	return r.Table.Close()
}
