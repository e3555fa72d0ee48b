package input

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// Scan streams a table, in order, in batches typed by the rules' features.
func Scan(ctx context.Context, path string, rules *ruleset.RuleSet, o ScanOptions, each func(*Batch) error) (*Summary, error) {
	s, err := Open(ctx, path, rules, o)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.Run(ctx, InTurn(each))
}

// InTurn returns stages that hand over one batch at a time, in order.
func InTurn(each func(*Batch) error) func() Stage {
	return func() Stage { return Stage{Then: each} }
}

// A Scanner is [Scan] in steps, for a caller that has work for every core.
type Scanner struct {
	Kept []KeptColumn // parallel to ScanOptions.Keep

	reader   *reader
	progress func(float64)
	needed   []int // every column that is read
	kept     []int

	columns []typedColumn // by feature, and nil for one that is not read
	label   *categoryColumn
	weight  *numberColumn

	filled    map[int]bool // by feature: some row has a value
	hasWeight bool         // some row weighs more than zero
	rows      int64
	totals    int64 // as in source.Block
}

// A KeptColumn is a column that is handed over as it is.
type KeptColumn struct {
	Name string
	Kind source.Kind
	Type parquet.Type // nil unless ScanOptions.KeepTypes finds one
}

// A Stage is one worker's handling of batches. Work runs beside other workers',
// before First is set. Then runs after it, alone and in order. Either may be nil.
type Stage struct{ Work, Then func(*Batch) error }

// Open finds the columns that the rules and the options need.
func Open(ctx context.Context, path string, rules *ruleset.RuleSet, o ScanOptions) (*Scanner, error) {
	r, err := openReader(ctx, path, o.Options, source.Need{Columns: usedColumns(rules)})
	if err != nil {
		return nil, err
	}
	var s *Scanner
	err = r.AssignMissing(o.Missing)
	if err == nil {
		s, err = r.scanner(rules, o)
	}
	if err == nil {
		err = r.RefuseUnitsRow(s.readsAsText)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return s, nil
}

// Close lets go of the file.
func (s *Scanner) Close() error { return s.reader.Close() }

func (r *reader) scanner(rules *ruleset.RuleSet, o ScanOptions) (*Scanner, error) {
	s := &Scanner{reader: r, progress: o.Progress, columns: make([]typedColumn, len(rules.Features)), filled: map[int]bool{}}
	if err := s.addFeatures(rules, o); err != nil {
		return nil, err
	}
	if o.Labelled {
		at, err := s.need(r.Find(rules.Target.Column), rules.Target.Column, "the class")
		if err != nil {
			return nil, err
		}
		s.label = &categoryColumn{place: place{r, at}, Vocabulary: infer.ClassVocabulary(rules.Target.Classes, slices.Concat(rules.Target.Missing, r.Missing[at]))}
	}
	if o.Weight != "" {
		at, err := s.need(r.Find(o.Weight), o.Weight, setting.Weight)
		if err != nil {
			return nil, err
		}
		s.weight = r.numberColumn(&ruleset.Feature{}, at)
	}
	for _, name := range o.Keep {
		at, err := s.need(r.Find(name), name, setting.Keep)
		if err != nil {
			return nil, err
		}
		kept := KeptColumn{Name: r.Title(at), Kind: r.Kinds[at]}
		if kept.Kind == source.Nominal {
			kept.Kind = source.Text
		}
		if o.KeepTypes && at < len(r.Types) && r.Types[at] != nil {
			kept.Type, r.Native[at] = r.Types[at], true
		}
		s.kept, s.Kept = append(s.kept, at), append(s.Kept, kept)
	}
	return s, nil
}

func (s *Scanner) addFeatures(rules *ruleset.RuleSet, o ScanOptions) error {
	r, used, mentioned := s.reader, rules.Used(), rules.TestedCategories()
	for i, found := range r.FeatureColumns(rules.Features) {
		f := &rules.Features[i]
		_, tested := slices.BinarySearch(used, i)
		if !tested && (!o.AllFeatures || len(found) != 1 || f.Type == ruleset.Date) {
			continue
		}
		at, err := s.need(found, f.Column, cmp.Or(o.Asker, "the rules"))
		if err != nil {
			return err
		}
		s.columns[i] = r.typedColumn(f, at, mentioned[i])
		if c, is := s.columns[i].(*numberColumn); is && tested {
			c.known, c.special = f.Range, f.Special
		}
	}
	return nil
}

func (s *Scanner) need(found []int, name, asker string) (int, error) {
	at, err := s.reader.OneOf(found, name, asker)
	s.needed = append(s.needed, at)
	return at, err
}

func (r *reader) numberColumn(f *ruleset.Feature, at int) *numberColumn {
	return &numberColumn{place: place{r, at}, NumberRules: infer.NewNumberRules(f, r.Missing[at], r.options.Percent)}
}

// readsAsText reports whether the first row's cell in a column is a category.
func (s *Scanner) readsAsText(column int) bool {
	for _, typed := range s.columns {
		if c, is := typed.(*categoryColumn); is && c.at == column {
			return c.Code(s.reader.Head().Cell(0, column)) != infer.Unknown
		}
	}
	return s.label != nil && s.label.at == column
}

// Run goes over the table once, with a stage for each worker.
func (s *Scanner) Run(ctx context.Context, newStage func() Stage) (*Summary, error) {
	err := s.reader.Read(ctx, s.needed, func() source.Stage {
		w := s.newWorker(newStage())
		return source.Stage{Work: func(b *source.Block) error { return w.work(ctx, b) }, Then: w.takeTurn}
	})
	if err == nil {
		err = s.refuseOtherScales()
	}
	if err != nil {
		return nil, err
	}
	if s.weight != nil && s.rows > 0 && !s.hasWeight {
		return nil, s.reader.Errorf("every weight in the column %s is zero", cell.Quote(s.weight.title()))
	}
	return &Summary{Format: s.reader.Format, Rows: s.rows, Notices: slices.Concat(s.reader.Notices, s.emptyColumns(), s.notices())}, nil
}
