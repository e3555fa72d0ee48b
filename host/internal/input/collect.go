package input

import (
	"github.com/cespare/xxhash/v2"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A collector fills a dataset with its rows, or a sample of them, and sums up all.
type collector struct {
	dataset *Dataset
	columns []*infer.Column
	sampler *sampler // nil when every row is held
	picked  []int

	measures        [][]infer.Measure // by worker, then by column
	digests         []xxhash.Digest   // by column
	labels, weights xxhash.Digest
}

func newCollector(d *Dataset, columns []*infer.Column, features int, o LearnOptions) *collector {
	c := &collector{dataset: d, columns: columns, digests: make([]xxhash.Digest, len(columns))}
	room := d.Rows
	if o.MaxRows > 0 {
		room = min(room, int64(o.MaxRows))
	}
	if o.MaxCells > 0 {
		room = min(room, int64(o.MaxCells/features))
	}
	if room < d.Rows {
		quotas := shareRoom(d.ClassRows, room)
		c.sampler, room = newSampler(d.ClassRows, quotas, o.Seed), 0
		for class, quota := range quotas {
			d.Represents = append(d.Represents, float64(d.ClassRows[class])/float64(quota))
			room += quota
		}
		d.RowNumbers = make([]int64, 0, room)
	}
	d.Table, d.Labels = &table.Table{}, make([]int32, 0, room)
	if o.Weight != "" {
		d.Weights = make([]float64, 0, room)
	}
	for i, column := range columns {
		if f := &column.Feature; f.Type == ruleset.Category || f.Type == ruleset.Boolean {
			column.Values = table.Column{Codes: make([]int32, 0, room), Levels: infer.LevelsOf(f)}
		} else {
			column.Values.Numbers = make([]float64, 0, room)
		}
		c.digests[i].Reset()
	}
	c.labels.Reset()
	c.weights.Reset()
	return c
}

func (c *collector) newStage() Stage {
	measures := make([]infer.Measure, len(c.digests))
	for i := range measures {
		measures[i] = infer.NewMeasure()
	}
	c.measures = append(c.measures, measures)
	return Stage{
		Work: func(b *Batch) error {
			for i := range measures {
				measures[i].Add(b.Table.Columns[i].Numbers)
			}
			return nil
		},
		Then: c.add,
	}
}

func (c *collector) add(b *Batch) error {
	d := c.dataset
	if c.sampler != nil {
		c.picked = c.sampler.pick(c.picked[:0], b.Labels)
		for _, row := range c.picked {
			d.RowNumbers = append(d.RowNumbers, b.First+int64(row))
		}
	}
	for i, from := range b.Table.Columns {
		to := &c.columns[i].Values
		if len(from.Levels) > len(to.Levels) {
			return d.changed()
		}
		to.Numbers = hold(c, &c.digests[i], to.Numbers, from.Numbers)
		to.Codes = hold(c, &c.digests[i], to.Codes, from.Codes)
	}
	d.Labels = hold(c, &c.labels, d.Labels, b.Labels)
	d.Weights = hold(c, &c.weights, d.Weights, b.Weights)
	d.Table.Rows = len(d.Labels)
	return nil
}

// hold digests all of a batch's values, and appends those of the picked rows.
func hold[T float64 | int32](c *collector, digest *xxhash.Digest, held, values []T) []T {
	digestValues(digest, values)
	if c.sampler == nil || len(values) == 0 {
		return append(held, values...)
	}
	for _, row := range c.picked {
		held = append(held, values[row])
	}
	return held
}

// measure returns the sum of what the workers saw of a feature.
func (c *collector) measure(feature int) *infer.Measure {
	m := infer.NewMeasure()
	for _, measures := range c.measures {
		m.Merge(&measures[feature])
	}
	return &m
}
