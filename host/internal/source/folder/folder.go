// Package folder reads several files as one table.
package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/phrase"
)

// An Opener opens one file as a table, whatever its format.
type Opener func(ctx context.Context, part *source.Table, path string) error

// A folder is the [source.Source] of a table in several files. Only one of
// them is open at a time in each pass.
type folder struct {
	table *source.Table
	files []File
	open  Opener
	head  *source.Block
}

// Open checks that the files have the same columns, in any order.
func Open(ctx context.Context, t *source.Table, files []File, open Opener) error {
	if len(files) == 0 {
		return t.Errorf("the folder holds no table")
	}
	f := &folder{table: t, files: files, open: open, head: new(source.Block)}
	t.Source, t.Rereadable = f, true
	for _, file := range files {
		t.Parts = append(t.Parts, file.Name)
	}
	for i := range files {
		if err := cmp.Or(ctx.Err(), f.inspect(ctx, i)); err != nil {
			return err
		}
	}
	if len(files) > 1 {
		t.Format += fmt.Sprintf(", in %d files", len(files))
	}
	return nil
}

// A part is an open file.
type part struct {
	*source.Table
	number int         // from 1
	keys   [][2]string // those of its folders that it has no column for
	from   []int       // for each column of the whole: its place among the part's columns and then keys, or -1
}

func (f *folder) openPart(ctx context.Context, i int) (*part, error) {
	t, file := f.table, f.files[i]
	p := &part{Table: &source.Table{Name: phrase.Printable(file.Path), Options: t.Options, Need: t.Need, Native: map[int]bool{}}, number: i + 1}
	err := f.open(ctx, p.Table, file.Path)
	if err == nil && !p.Rereadable {
		err = p.Errorf("this can be read only once, so it cannot be one of several files")
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.keys = slices.DeleteFunc(slices.Clone(file.Keys), func(key [2]string) bool { return slices.Contains(p.Columns, key[0]) })
	return p, nil
}

func (p *part) names() []string {
	names := slices.Clone(p.Columns)
	for _, key := range p.keys {
		names = append(names, key[0])
	}
	return names
}

// inspect adds what one file says of the table.
func (f *folder) inspect(ctx context.Context, i int) error {
	p, err := f.openPart(ctx, i)
	if err != nil {
		return err
	}
	defer p.Close()
	t := f.table
	if i == 0 {
		t.Format, t.LineWord, t.Separator, t.Padded, t.Sparse = p.Format, p.LineWord, p.Separator, p.Padded, p.Sparse
		t.Percent, t.Typed, t.Partitions = map[source.PartColumn]bool{}, map[source.PartColumn]bool{}, len(p.keys)
		t.Columns = p.names()
		t.Kinds = append(slices.Clone(p.Kinds), make([]source.Kind, len(p.keys))...)
		t.Types = slices.Clone(p.Types)
	}
	if p.omitsKeys() && i > 0 {
		f.addColumnsOf(p)
	}
	if err := f.match(p); err != nil {
		return err
	}
	f.mergeKinds(p)
	for column, at := range p.from {
		here := source.PartColumn{Part: p.number, Column: column}
		if p.ShowsPercent(at) {
			t.Percent[here] = true
		}
		if 0 <= at && at < len(p.Kinds) && p.WritesNumbers(source.PartColumn{Column: at}) {
			t.Typed[here] = true
		}
	}
	for _, notice := range p.Notices {
		if !slices.Contains(t.Notices, notice) {
			t.Notices = append(t.Notices, notice)
		}
	}
	if f.head.Rows() == 0 {
		f.head = p.Head()
		p.arrange(f.head)
	}
	return nil
}

// omitsKeys reports whether a part is JSON Lines that may lack whole columns.
func (p *part) omitsKeys() bool {
	return p.Options.AbsentAsMissing && strings.HasPrefix(p.Format, "JSON")
}

func (f *folder) addColumnsOf(p *part) {
	t := f.table
	for column, name := range p.Columns {
		if at := len(t.Columns) - t.Partitions; !slices.Contains(t.Columns, name) {
			t.Columns, t.Kinds = slices.Insert(t.Columns, at, name), slices.Insert(t.Kinds, at, p.Kinds[column])
			f.head = new(source.Block)
		}
	}
}

// match finds the table's columns in a part, and refuses one that has others.
func (f *folder) match(p *part) error {
	places := map[string][]int{}
	for at, name := range p.names() {
		places[cell.NameKey(name)] = append(places[cell.NameKey(name)], at)
	}
	var lacks, extra []string
	for _, name := range f.table.Columns {
		key, at := cell.NameKey(name), -1
		if found := places[key]; len(found) > 0 {
			pick := max(0, slices.IndexFunc(found, func(at int) bool { return at < len(p.Columns) && p.Columns[at] == name }))
			at = found[pick]
			places[key] = slices.Delete(found, pick, pick+1)
		} else if !p.omitsKeys() {
			lacks = append(lacks, name)
		}
		p.from = append(p.from, at)
	}
	for at, name := range p.names() {
		if slices.Contains(places[cell.NameKey(name)], at) {
			extra = append(extra, name)
		}
	}
	var faults []string
	if lacks != nil {
		faults = append(faults, "lacks "+cell.List(lacks))
	}
	if extra != nil {
		faults = append(faults, "has "+cell.List(extra))
	}
	if faults != nil {
		return p.Errorf("its columns are not those of %s: it %s", f.files[0].Name, strings.Join(faults, ", and "))
	}
	return nil
}

// mergeKinds keeps a column's kind and type only while every file agrees on them.
func (f *folder) mergeKinds(p *part) {
	t := f.table
	numeric := func(kind source.Kind) bool {
		return kind == source.Integer || kind == source.Real || kind == source.Literal
	}
	for column, at := range p.from {
		if at < 0 || at >= len(p.Kinds) {
			continue
		}
		switch kind := p.Kinds[at]; {
		case kind == t.Kinds[column]:
		case numeric(kind) && numeric(t.Kinds[column]):
			t.Kinds[column] = source.Literal
		default:
			t.Kinds[column] = source.Text
		}
		if column < len(t.Types) && t.Types[column] != nil && (p.Types == nil || p.Types[at].String() != t.Types[column].String()) {
			t.Types[column] = nil
		}
	}
}

func (f *folder) Head(b *source.Block) { *b = *f.head }
