package input

import (
	"context"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
)

// survey fills in the profiles of some columns from the labelled rows.
func (l *learner) survey(ctx context.Context, columns []*infer.Column, progress func(float64)) error {
	if len(columns) == 0 {
		return nil
	}
	target := &categoryColumn{place: place{l.reader, l.schema.Target.At}, Vocabulary: l.schema.Labels()}
	needed := []int{target.at}
	for _, c := range columns {
		needed = append(needed, c.At)
	}
	var parts [][]*infer.Profile // by worker, then parallel to columns
	err := l.Read(ctx, needed, func() source.Stage {
		part := make([]*infer.Profile, len(columns))
		for i, c := range columns {
			part[i] = c.Profile.Empty()
		}
		parts = append(parts, part)
		labels, done := newCategoryReader(target), 0.0
		return source.Stage{
			Work: func(b *source.Block) error {
				labels.dropMissing(b)
				for i, c := range columns {
					part[i].Read(b, c.At)
				}
				done = b.Done
				return nil
			},
			Then: func() error { progress(done); return nil },
		}
	})
	for _, part := range parts {
		for i, c := range columns {
			c.Profile.Merge(part[i])
		}
	}
	return err
}
