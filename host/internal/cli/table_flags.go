package cli

import (
	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/input"
)

// addDataFlag adds --data. A command that cannot do without marks it required.
func addDataFlag(cmd *cobra.Command, location *string) {
	cmd.Flags().Var((*dataValue)(location), "data", "the `table`: a CSV, TSV, XLSX, Parquet, JSON Lines, ARFF or SQLite file, a folder, "+
		"a postgres:// or mysql:// address, or - for stdin (repeatable, for files)")
	cobra.CheckErr(cmd.MarkFlagFilename("data", "csv", "tsv", "txt", "gz", "xlsx", "parquet", "jsonl", "ndjson", "arff", "sqlite", "sqlite3", "db"))
}

// A dataValue is a table's location. Each value that it is given adds to the table.
type dataValue string

func (d *dataValue) String() string { return string(*d) }
func (d *dataValue) Type() string   { return "string" }

func (d *dataValue) Set(location string) error {
	if *d != "" {
		location = input.Several(string(*d), location)
	}
	*d = dataValue(location)
	return nil
}

func addWeightFlag(cmd *cobra.Command, column *string) {
	cmd.Flags().StringVar(column, "weight", "", "the `column` of row weights")
}

func addReferenceFlag(cmd *cobra.Command, location *string) {
	cmd.Flags().StringVar(location, "reference", "", "measure drift against this `table`, such as the training rows; --data then needs no classes")
}

// addTableFlags adds the flags that say how to read a table.
func addTableFlags(cmd *cobra.Command, o *input.Options) {
	flags := cmd.Flags()
	flags.StringVar(&o.Table, "table", "", "the `name` of the database's table or view to read")
	flags.StringVar(&o.Query, "query", "", "the `SQL` of a query to read from the database, in place of a table")
	flags.StringVar(&o.Encoding, "encoding", "", "the `name` of the table's text encoding, such as windows-1252 (default UTF-8)")
	flags.StringVar(&o.Sheet, "sheet", "", "the `name` of the workbook's sheet to read (default the first)")
	flags.StringVar(&o.Separator, "separator", "", "the `character` between cells, or tab, or space for any run of spaces (default found from the file)")
	flags.IntVar(&o.Header, "header", 0, "the `line` that names the columns (default found from the file)")
	flags.StringSliceVar(&o.Columns, "columns", nil, "the `names` of the columns, for a table without a header")
	flags.IntSliceVar(&o.SkipLines, "skip-lines", nil, "`lines` that are not rows, such as units or totals")
	flags.StringSliceVar(&o.Missing, "missing", nil, "more `texts` that stand for a missing value, each TEXT or COLUMN=TEXT")
	flags.StringVar(&o.Decimal, "decimal", "", "the decimal `mark`, point or comma, where the table leaves doubt")
	flags.StringVar(&o.DateOrder, "date-order", "", "the `order` of day, month and year, dmy, mdy or ymd, where a column leaves doubt")
	flags.StringVar(&o.Percent, "percent", "", "the `scale` on which 12% is read: whole for 12, or fraction for 0.12")
	flags.BoolVar(&o.SkipBlankRows, "skip-blank-rows", false, "pass over rows in which every cell is blank")
	flags.BoolVar(&o.AllowOutOfRange, "allow-out-of-range", false, "go on when a column lies far outside the range that the rules know")
	flags.BoolVar(&o.AbsentAsMissing, "absent-as-missing", false, "in JSON Lines, read an absent key as a missing value")
	if cmd.Name() == "generate" {
		flags.StringSliceVar(&o.KeepCase, "keep-case", nil, "`columns` in which letter case tells categories apart")
	}
	offerValues(cmd, "encoding", "utf-8", "utf-16le", "windows-1250", "windows-1251", "windows-1252", "shift_jis", "gbk", "euc-kr")
	offerValues(cmd, "separator", ",", ";", "|", "tab", "space")
	offerValues(cmd, "decimal", "point", "comma")
	offerValues(cmd, "date-order", "dmy", "mdy", "ymd")
	offerValues(cmd, "percent", "whole", "fraction")
}

// offerValues completes a flag from a fixed list.
func offerValues(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
