package input

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/host/internal/source/arff"
	"github.com/neurorule/nrhost/host/internal/source/csv"
	"github.com/neurorule/nrhost/host/internal/source/database"
	"github.com/neurorule/nrhost/host/internal/source/folder"
	"github.com/neurorule/nrhost/host/internal/source/jsonl"
	"github.com/neurorule/nrhost/host/internal/source/parquet"
	"github.com/neurorule/nrhost/host/internal/source/xlsx"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// openTable finds the format and the columns of the table at a location.
func openTable(ctx context.Context, location string, o Layout, need source.Need) (*source.Table, error) {
	t := &source.Table{Name: fullName(location), Options: o, Need: need, Native: map[int]bool{}}
	if err := openLocation(ctx, t, location); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func openLocation(ctx context.Context, t *source.Table, location string) error {
	several := strings.Split(location, between)
	switch {
	case len(several) > 1 && (database.IsAddress(location) || slices.Contains(several, Stdin)):
		return fmt.Errorf("only files and folders can be given to %s together", setting.Data)
	case database.IsAddress(location):
		return database.OpenServer(ctx, t, location)
	case location == Stdin:
		return openFile(ctx, t, Stdin)
	}
	files, err := listFiles(location)
	switch {
	case err != nil:
		return t.Errorf("%w", err)
	case len(files) == 1 && files[0].Path == location:
		return openFile(ctx, t, location)
	}
	return folder.Open(ctx, t, files, openFile)
}

// openFile tells a file's format from its content.
func openFile(ctx context.Context, t *source.Table, path string) error {
	f, err := t.OpenFile(ctx, path)
	if err != nil {
		return err
	}
	isSQLite := f.StartsWith(sqliteMagic)
	switch {
	case isSQLite && f.Disk == nil:
		return t.Errorf("a SQLite database cannot come through a pipe; name its file")
	case isSQLite:
		return database.OpenSQLite(ctx, t, path)
	case t.Options.Table != "" || t.Options.Query != "":
		return t.Errorf("%s and %s are for a database, which this is not", setting.Table, setting.Query)
	}
	isWorkbook, isParquet := f.StartsWith("PK\x03\x04"), f.StartsWith("PAR1")
	if isWorkbook || isParquet || t.Need.Again {
		if err := f.Spool(); err != nil {
			return err
		}
	}
	switch {
	case isWorkbook:
		return xlsx.Open(ctx, t, f.Disk)
	case t.Options.Sheet != "":
		return t.Errorf("%s is for an XLSX workbook, which this is not", setting.Sheet)
	case isParquet:
		return parquet.Open(t, f.Disk)
	case f.StartsWith("\xd0\xcf\x11\xe0"):
		return t.Errorf("this is an old .xls workbook, or one with a password; save it as plain XLSX or CSV")
	}
	text, err := f.OpenText()
	switch {
	case err != nil:
	case t.Options.Separator == "" && jsonl.Recognise(text.Head):
		err = jsonl.Open(ctx, t, text)
	case arff.Recognise(text.Head):
		err = arff.Open(t, text)
	default:
		err = csv.Open(t, text)
	}
	if f.Gzipped() {
		t.Format += ", gzipped"
	}
	return err
}

// Spool opens a table once for all the reads that are given these options, so
// that each gets the same rows, even from stdin. The reads may overlap.
func Spool(ctx context.Context, path string, rules *ruleset.RuleSet, o *Options) (release func() error, err error) {
	o.shared, err = openTable(ctx, path, o.Layout, source.Need{Columns: usedColumns(rules), Again: true})
	if err != nil {
		return nil, err
	}
	return o.shared.Close, nil
}

// HasColumn reports whether the table that [Spool] opened with these options has a column.
func (o Options) HasColumn(name string) bool { return infer.NewTable(o.shared).Find(name) != nil }

// ForOtherTable returns the options for reading a second table that is written alike.
func (o Options) ForOtherTable(location string) Options {
	if o.shared = nil; !IsDatabase(location) {
		o.Table, o.Query = "", ""
	}
	return o
}

func usedColumns(rules *ruleset.RuleSet) (names []string) {
	for _, i := range rules.Used() {
		names = append(names, rules.Features[i].Column)
	}
	return names
}
