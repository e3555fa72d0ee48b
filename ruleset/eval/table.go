package eval

import (
	"math"

	"github.com/neurorule/nrhost/ruleset/table"
)

// MatchTable sets positions[row] to what [ruleset.RuleSet.Match] says of each
// row. The table's columns are parallel to the rule set's features, and only
// the inputs in use are read. Every value of an empty column is missing.
func (e *Engine) MatchTable(t *table.Table, positions []int32) { e.ScoreTable(t, positions, nil) }

// ScoreTable is [Engine.MatchTable] that also sets scores[row], unless scores
// is nil, to the target's score. That is NaN where there is none.
func (e *Engine) ScoreTable(t *table.Table, positions []int32, scores []float64) {
	// Frames are filled a column at a time, for as many rows as stay in cache.
	const cachedValues = 4096
	width, registers := len(e.axes), int(e.registers)
	blockRows := min(t.Rows, max(1, cachedValues/(width+registers)))
	cells, numbers := make([]cell, blockRows*width), make([]float64, blockRows*registers)
	levels := make([]levelCells, len(e.inputs))
	for from := 0; from < t.Rows; from += blockRows {
		to := min(from+blockRows, t.Rows)
		for i := range e.inputs {
			a := &e.inputs[i]
			column := &t.Columns[a.feature]
			switch {
			case len(column.Numbers) > 0:
				for row, x := range column.Numbers[from:to] {
					cells[row*width+i] = a.numberCell(x)
				}
			case len(column.Codes) > 0:
				if levels[i] == nil {
					levels[i] = make(levelCells, len(column.Levels))
				}
				for row, code := range column.Codes[from:to] {
					cells[row*width+i] = levels[i].cell(a, column.Levels, code)
				}
			}
			for row := 0; a.register > 0 && row < to-from; row++ {
				x := math.NaN()
				if cells[row*width+i] != missingCell {
					x = column.Numbers[from+row]
				}
				numbers[row*registers+int(a.register)] = x
			}
		}
		for row := range to - from {
			f := &frame{cells[row*width:], numbers[row*registers:]}
			if e.derivations != nil {
				e.derive(f)
			}
			positions[from+row] = int32(e.match(f.cells))
			if scores != nil {
				scores[from+row] = e.score(f)
			}
		}
	}
}

// levelCells remembers the cell of each level that a table's rows have used.
// A batch may list many more levels than it has rows.
type levelCells []cell

func (l levelCells) cell(a *axis, levels []string, code int32) cell {
	if code == table.Missing {
		return missingCell
	}
	if l[code] == missingCell {
		l[code] = a.textCell(levels[code])
	}
	return l[code]
}
