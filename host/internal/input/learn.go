package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/identifier"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// A learner surveys a table to find its features, and then reads it with the
// very code of [Scan], so that the two cannot disagree.
type learner struct {
	*reader
	options LearnOptions
	schema  *infer.Schema
	notices []string
}

// Learn reads a table, and works out its features and classes.
func Learn(ctx context.Context, path string, o LearnOptions) (*Dataset, error) {
	r, err := openReader(ctx, path, o.Options, source.Need{All: true, Again: true})
	if err != nil {
		return nil, err
	}
	d, err := (&learner{reader: r, options: o}).learn(ctx)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return d, nil
}

func (l *learner) learn(ctx context.Context) (d *Dataset, err error) {
	if complete := l.options.Complete; complete != nil {
		complete(func(column string) bool { return l.Find(column) != nil }, &l.options)
		l.reader.options = l.options.Options
	}
	l.reader.options.AllowOutOfRange = true // a prior's ranges are replaced by this table's
	o := &l.options
	if err := l.AssignMissing(o.Missing); err != nil {
		return nil, err
	}
	l.schema, err = infer.NewSchema(l.Table, infer.Roles{
		Target: o.Target, Weight: o.Weight, Group: o.Group, Declared: o.Declared, Classes: o.Classes,
		Ignore: o.Ignore, Categorical: o.Categorical, Numeric: o.Numeric, KeepCase: o.KeepCase,
	})
	if err != nil {
		return nil, err
	}
	if err := l.survey(ctx, l.schema.FirstSurvey(), func(done float64) { l.progress(done / 2) }); err != nil {
		return nil, err
	}
	if err := l.survey(ctx, l.schema.SecondSurvey(), func(float64) {}); err != nil {
		return nil, err
	}
	d = &Dataset{Format: l.Format, reader: l.reader, weight: l.options.Weight}
	if d.Target, d.ClassRows, err = l.schema.Classes(); err != nil {
		return nil, err
	}
	for _, rows := range d.ClassRows {
		d.Rows += rows
	}
	merged, err := l.schema.SettleTypes()
	if err != nil {
		return nil, err
	}
	if len(l.schema.Features()) > 0 {
		if err := l.collect(ctx, d); err != nil {
			return nil, err
		}
	}
	leftOut := l.reportLeftOut(d)
	if len(d.Features) == 0 {
		return nil, l.Errorf("there is no column to learn from beside the target %s%s", cell.Quote(d.Target.Column), l.noColumnsHint(leftOut))
	}
	if merged != nil {
		l.notices = append(l.notices, "merged spellings of the same category in "+cell.List(merged))
	}
	d.Notices = slices.Concat(l.Notices, l.schema.Notices, l.notices, leftOut)
	return d, nil
}

func (l *learner) progress(done float64) {
	if l.options.Progress != nil {
		l.options.Progress(done)
	}
}

// collect reads the rows, and finishes the features from what they hold.
func (l *learner) collect(ctx context.Context, d *Dataset) error {
	s, err := l.scanner(&ruleset.RuleSet{Target: d.Target}, ScanOptions{
		Labelled: true, Weight: d.weight, Progress: func(done float64) { l.progress((1 + done) / 2) },
	})
	if err != nil {
		return err
	}
	features, auxiliary := l.schema.Features(), l.schema.ListAuxiliaryColumns()
	read := slices.Concat(features, auxiliary)
	s.addColumns(read)
	c := newCollector(d, read, len(features), l.options)
	if err := d.run(ctx, s, c.newStage); err != nil {
		return err
	}
	if err := l.schema.RefuseLostClass(s.label.dropped.na, d.Rows, d.Target.Classes); err != nil {
		return err
	}
	for i, column := range features {
		l.recordWriting(column, s.columns[i])
		switch typed := s.columns[i].(type) {
		case *numberColumn:
			column.FinishNumbers(c.measure(i), typed.usage.missing)
			column.Feature.Percent = cmp.Or(typed.scale(), column.Feature.Percent)
		case *dateColumn:
			l.finishDates(column, typed, c.measure(i))
			if column.LeftOut != "" {
				s.columns[i] = nil // nothing to report
			}
		}
	}
	s.columns = s.columns[:len(features)] // only these are worth a notice
	l.notices = append(l.notices, s.notices()...)
	for _, column := range auxiliary {
		d.Auxiliary = append(d.Auxiliary, AuxiliaryColumn{column.Feature.Column, l.schema.GetAuxiliaryType(column), column.Values.Numbers})
	}
	if l.options.Group != "" {
		d.GroupColumn, d.Auxiliary = &d.Auxiliary[0], d.Auxiliary[1:]
	}

	digests := []uint64{c.labels.Sum64(), c.weights.Sum64()}
	var names []string
	for i, column := range features {
		if column.LeftOut == "" {
			d.Features, d.Table.Columns = append(d.Features, column.Feature), append(d.Table.Columns, column.Values)
			names, digests = append(names, column.Feature.Column), append(digests, c.digests[i].Sum64())
			d.Declared = append(d.Declared, column.Given)
		} else if column.Feature.Type == ruleset.Date {
			d.Auxiliary = append(d.Auxiliary, AuxiliaryColumn{column.Feature.Column, ruleset.Date, column.Values.Numbers})
		}
	}
	for i, name := range identifier.ForColumns(names) {
		d.Features[i].Name = name
	}
	d.Hash = contentHash(d.Target, d.Features, digests)
	return nil
}

// finishDates leaves out a column of dates that cannot all be read. Nobody has
// asked for it, so the rest of the table is still worth learning from.
func (l *learner) finishDates(c *infer.Column, read *dateColumn, m *infer.Measure) {
	switch bad, why := read.problem(&read.dateUsage); {
	case c.Given:
	case !l.options.Dates || m.Empty():
		c.LeftOut = infer.ReasonDate
	case why != nil:
		c.LeftOut = fmt.Sprintf("it holds dates, but %s on %s %v", cell.Quote(bad.Text), l.Line(bad.Line), why)
	default:
		c.LeftOut = m.WhyUseless()
	}
}

// addColumns makes a scanner read some columns, after those that it has.
func (s *Scanner) addColumns(columns []*infer.Column) {
	for _, c := range columns {
		typed := s.reader.typedColumn(&c.Feature, c.At, nil)
		if dates, is := typed.(*dateColumn); is {
			dates.lenient = !c.Given
		}
		s.columns, s.needed = append(s.columns, typed), append(s.needed, c.At)
	}
}

// reportLeftOut lists the columns left out in the dataset, and returns a notice for each reason.
func (l *learner) reportLeftOut(d *Dataset) []string {
	var byReason notices
	for _, c := range l.schema.Candidates {
		if c.LeftOut != "" && !l.schema.Unremarkable(c) {
			d.LeftOut = append(d.LeftOut, LeftOut{c.Feature.Column, c.LeftOut})
			byReason.add(c.LeftOut, c.Feature.Column)
		}
	}
	var lines []string
	for _, reason := range byReason.sayings {
		lines = append(lines, infer.LeftOutNotice(reason, byReason.columns[reason]))
	}
	return lines
}

func (l *learner) noColumnsHint(leftOut []string) string {
	switch {
	case len(leftOut) > 0:
		return " (" + strings.Join(leftOut, "; ") + "); " + setting.Categorical + " or " + setting.Numeric + " keeps a column"
	case len(l.Columns) == 1 && l.Separator != 0:
		return "; if the table has more, name the " + setting.Separator
	}
	return ""
}
