package input

import (
	"context"
	"errors"
	"fmt"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/ruleset"
)

// Row returns row n of a table, counting from 1 as `predict` writes them.
func Row(ctx context.Context, path string, rules *ruleset.RuleSet, o Options, n int64) (ruleset.Record, error) {
	var record ruleset.Record
	o.AllowOutOfRange = true // the one row is shown as it is
	summary, err := Scan(ctx, path, rules, ScanOptions{Options: o, AllFeatures: true}, func(b *Batch) error {
		if row := n - 1 - b.First; 0 <= row && row < int64(b.Table.Rows) {
			record = b.Table.Record(int(row))
			return infer.ErrFound
		}
		return nil
	})
	switch {
	case errors.Is(err, infer.ErrFound):
		return record, nil
	case err != nil:
		return nil, err
	}
	return nil, fmt.Errorf("there is no row %d: the table has %s, counted from 1", n, figure.Of(summary.Rows, "row"))
}
