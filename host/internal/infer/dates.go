package infer

import (
	"cmp"
	"context"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
)

// DateOrders are the orders that a user can name.
var DateOrders = map[string]cell.DateOrder{"dmy": cell.DayFirst, "mdy": cell.MonthFirst, "ymd": cell.YearFirst}

// DateOrderOf returns the orders of day and month that a column leaves
// possible. It reads on until one is left, and passes over rows that disagree.
func DateOrderOf(ctx context.Context, t *source.Table, column int) cell.DateOrder {
	orders := cell.AnyOrder
	narrow := func(b *source.Block) bool {
		for row := 0; row < b.Rows() && !orders.Single(); row++ {
			orders = cmp.Or(orders&cell.ParseDate(cell.Trim(b.Cell(row, column))).Orders, orders)
		}
		return orders.Single()
	}
	if !narrow(t.Head()) {
		readUntil(ctx, t, column, narrow)
	}
	return orders
}
