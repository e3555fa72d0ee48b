package input

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A worker turns blocks into batches. It changes its scanner only in its turn.
type worker struct {
	scanner *Scanner
	stage   Stage
	batch   Batch

	readers []columnReader // parallel to the scanner's columns
	label   *categoryReader
	weight  *numberReader

	unlabelled dropped // in its last block
}

func (s *Scanner) newWorker(stage Stage) *worker {
	w := &worker{
		scanner: s, stage: stage,
		batch:   Batch{Table: &table.Table{Columns: make([]table.Column, len(s.columns))}, kept: s.kept},
		readers: make([]columnReader, len(s.columns)),
	}
	for i, c := range s.columns {
		if c != nil {
			w.readers[i] = c.newReader()
		}
	}
	if s.label != nil {
		w.label = newCategoryReader(s.label)
	}
	if s.weight != nil {
		w.weight = newNumberReader(s.weight)
	}
	return w
}

func (w *worker) work(ctx context.Context, b *source.Block) (err error) {
	w.batch.block = b
	if w.label != nil {
		err = w.readLabels(b)
	}
	if w.weight != nil && err == nil {
		err = w.readWeights(ctx, b)
	}
	t := w.batch.Table
	t.Rows = b.Rows()
	for i := 0; i < len(t.Columns) && err == nil; i++ {
		if c := w.readers[i]; c != nil {
			t.Columns[i], err = c.read(ctx, b)
		}
	}
	if err != nil || t.Rows == 0 || w.stage.Work == nil {
		return err
	}
	return w.stage.Work(&w.batch)
}

func (w *worker) readLabels(b *source.Block) error {
	c, r := w.label, w.scanner.reader
	w.unlabelled = c.dropMissing(b)
	w.batch.Labels = c.codes
	if rows, bad := c.unknowns(b); rows > 0 {
		return r.CellError(bad.Line, c.at, "%s%s is not among the classes %s; %s",
			cell.Quote(bad.Text), phrase.DidYouMean(bad.Text, c.Levels), cell.List(c.Levels), r.MissingHint(c.at, bad.Text))
	}
	return nil
}

func (w *worker) readWeights(ctx context.Context, b *source.Block) error {
	c := w.weight
	weights, err := c.read(ctx, b)
	w.batch.Weights = weights.Numbers
	for row, weight := range w.batch.Weights {
		switch {
		case math.IsNaN(weight):
			return c.reader.CellError(b.Line(row), c.at, "the weight is missing")
		case weight < 0:
			return c.reader.CellError(b.Line(row), c.at, "the weight %s is negative", cell.Quote(b.Cell(row, c.at)))
		case math.IsInf(weight, 0):
			return c.reader.CellError(b.Line(row), c.at, "the weight is infinite")
		}
	}
	return err
}

func (w *worker) takeTurn() error {
	s, b := w.scanner, w.batch.block
	for i, c := range w.readers {
		if c == nil {
			continue
		}
		if err := c.merge(b); err != nil {
			return err
		}
		if !s.filled[i] && hasValue(&w.batch.Table.Columns[i]) {
			s.filled[i] = true
		}
	}
	if w.weight != nil {
		if err := w.weight.merge(b); err != nil {
			return err
		}
		s.hasWeight = s.hasWeight || slices.ContainsFunc(w.batch.Weights, func(weight float64) bool { return weight > 0 })
	}
	if w.label != nil {
		s.label.respelled = s.label.respelled || w.label.sawSpelling
		s.label.dropped.add(w.unlabelled)
	}
	if b.Last { // so that a small table gets no decision before its refusal
		if err := s.refuseOtherScales(); err != nil {
			return err
		}
	}
	s.totals = cmp.Or(b.Totals, s.totals)
	if s.progress != nil {
		s.progress(b.Done)
	}
	w.batch.First = s.rows
	s.rows += int64(b.Rows())
	if b.Rows() == 0 || w.stage.Then == nil {
		return nil
	}
	return w.stage.Then(&w.batch)
}

func hasValue(c *table.Column) bool {
	return slices.ContainsFunc(c.Numbers, func(x float64) bool { return !math.IsNaN(x) }) ||
		slices.ContainsFunc(c.Codes, func(code int32) bool { return code != table.Missing })
}
