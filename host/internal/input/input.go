// Package input is the one reader of tables. [Learn] types a table for
// training, and [Scan] streams one typed by a rule set's features.
package input

import (
	"github.com/parquet-go/parquet-go"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Stdin is the path that stands for Options.Stdin.
const Stdin = source.Stdin

// Layout says where a table's cells are.
type Layout = source.Options

// Options says how to read a table. The zero value suits a file that leaves
// no doubt.
type Options struct {
	Layout
	Missing   []string // more texts that stand for missing, each TEXT or COLUMN=TEXT
	Decimal   string   // "point" or "comma"
	DateOrder string   // "dmy", "mdy" or "ymd"
	Percent   string   // "whole" reads 12% as 12, and "fraction" as 0.12
	KeepCase  []string // for Learn: columns in which letter case tells categories apart

	AllowOutOfRange bool // for Scan: go on when a column seems to be on another scale than its feature

	shared *source.Table // set by Spool
}

// ScanOptions says what [Scan] reads beside the features that the rules test.
type ScanOptions struct {
	Options
	Labelled    bool     // read the target too, and leave out rows without a class
	Weight      string   // the column of row weights, if any
	AllFeatures bool     // also read the untested inputs that the table has, other than dates
	Keep        []string // columns to hand over as they are: see Batch.Kept
	KeepTypes   bool     // hand over those of a Parquet file with their types
	Asker       string   // who needs the features, for the error on an absent column; the rules if empty
	Progress    func(done float64)
}

// A Batch is a run of rows. It is valid only until the call that got it returns.
type Batch struct {
	Table   *table.Table // parallel to the rules' features; unread columns are empty
	Labels  []int32      // indexes into the rules' classes, when labelled
	Weights []float64    // nil without a weight column
	First   int64        // the rows in all batches before this one

	block *source.Block
	kept  []int
}

// Kept returns a row's cell, as it was written, in the i-th column of ScanOptions.Keep.
func (b *Batch) Kept(row, i int) string { return b.block.Cell(row, b.kept[i]) }

// KeptValue is Kept for a column that has a KeptColumn.Type.
func (b *Batch) KeptValue(row, i int) parquet.Value { return b.block.Value(row, b.kept[i]) }

// A Summary says how a table was read.
type Summary struct {
	Format  string // in words, such as "CSV with semicolons"
	Rows    int64
	Notices []string
}

// LearnOptions says how [Learn] types a table, and how much of it to hold.
type LearnOptions struct {
	Options
	Target, Weight               string
	Ignore, Categorical, Numeric []string
	Group                        string // a column to read as Dataset.GroupColumn; it is a feature only if its type is given

	Dates bool // columns of dates are features; otherwise they only tell the rows' order

	// Complete may change the options that name columns, once the header is known.
	Complete func(has func(column string) bool, o *LearnOptions)

	// Declared are features whose columns keep the declared type, missing
	// texts and spellings, and are never left out.
	Declared []ruleset.Feature
	Classes  []string // spellings to prefer for the classes

	MaxRows, MaxCells int // past either, the Table is a sample; 0 is no bound
	Seed              int64
	Progress          func(done float64)
}

// A Dataset is a table typed for training.
type Dataset struct {
	Format   string // as in Summary
	Target   ruleset.Target
	Features []ruleset.Feature
	Table    *table.Table // parallel to Features
	Labels   []int32
	Weights  []float64 // nil without a weight column
	Declared []bool    // by feature: the user or the prior gave its type

	// Auxiliary holds columns that are not features but may relate rows to each
	// other: the ignored ones, identifiers and unused dates.
	Auxiliary   []AuxiliaryColumn
	GroupColumn *AuxiliaryColumn // nil unless LearnOptions.Group names one

	Rows      int64   // all labelled rows
	ClassRows []int64 // the same by class
	Hash      string  // of the typed content, so alike in every format

	// When Table is a sample, RowNumbers gives each row's position among the
	// labelled rows, and Represents the rows that one stands for, by class.
	RowNumbers []int64
	Represents []float64

	LeftOut []LeftOut // each is also among the Notices
	Notices []string

	reader *reader
	weight string
}

// An AuxiliaryColumn holds one number for each row of Dataset.Table, NaN if
// missing. If Type is [ruleset.Category], the number is a hash of the cell's text.
type AuxiliaryColumn struct {
	Name   string
	Type   ruleset.Type
	Values []float64
}

// A DeclaredError says that the table lacks a column of LearnOptions.Declared.
type DeclaredError = infer.DeclaredError

// LeftOut is a column that is no feature, and why.
type LeftOut struct {
	Column string `json:"column"`
	Reason string `json:"reason"`
}
