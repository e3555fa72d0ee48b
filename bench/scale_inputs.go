package main

import (
	"cmp"
	"compress/gzip"
	"database/sql"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	_ "github.com/ncruces/go-sqlite3/driver"
	"github.com/xuri/excelize/v2"

	"github.com/neurorule/nrhost/bench/synth"
	"github.com/neurorule/nrhost/ruleset"
)

var ruleKinds = []struct {
	name string
	make func(s synth.Shape, count int, seed uint64) *ruleset.RuleSet
}{{"rules", synth.Shape.Rules}, {"formulas", synth.Shape.FormulaRules}, {"points", synth.Shape.Scorecard}}

func (b *bench) writeInputs(s size) error {
	table := draw{s.Table(), s.rows}
	err := cmp.Or(table.write(b.path("t.csv"), 1), draw{s.Visits(s.rows), s.rows}.write(b.path("visits.csv"), 1), b.writeDatabase())
	for _, kind := range ruleKinds {
		moved := kind.make(s.Shape, s.rules, 1)
		if score := moved.ScoreFeature(); score >= 0 {
			moved.Features[score].Points[s.rules/2].Add += 40
		} else {
			moved.Rules[s.rules/2] = s.Rules(1, 2).Rules[0]
		}
		err = cmp.Or(err, b.writeRules(kind.name+".yaml", kind.make(s.Shape, s.rules, 1)), b.writeRules("moved-"+kind.name+".yaml", moved))
	}
	for _, format := range []string{"jsonl", "parquet"} {
		err = cmp.Or(err, b.runInScratch("predict", "--rules", "rules.yaml", "--data", "t.csv", "--keep", strings.Join(table.source.Header, ","), "--out", "t."+format))
	}
	return cmp.Or(err, b.writeWorkbook(), writeFile(b.path("t.csv.gz"), func(w io.Writer) error {
		packed := gzip.NewWriter(w)
		return errors.Join(table.source.WriteCSV(packed, s.rows, 1), packed.Close())
	}))
}

func (b *bench) writeRules(name string, rules *ruleset.RuleSet) error {
	text, err := rules.Marshal()
	return cmp.Or(err, os.WriteFile(b.path(name), text, 0o600))
}

func (b *bench) writeWorkbook() error {
	header, rows, err := readCSV(b.path("t.csv"))
	if err != nil {
		return err
	}
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	for i, row := range append([][]string{header}, rows...) {
		cells := make([]any, len(row))
		for c, text := range row {
			cells[c] = text
			if x, err := strconv.ParseFloat(text, 64); err == nil {
				cells[c] = x
			}
		}
		if err := sheet.SetRow("A"+strconv.Itoa(i+1), cells); err != nil {
			return err
		}
	}
	return cmp.Or(sheet.Flush(), book.SaveAs(b.path("t.xlsx")))
}

func (b *bench) writeDatabase() error {
	header, rows, err := readCSV(b.path("t.csv"))
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite3", b.path("t.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // so that one transaction holds every statement
	if _, err := db.Exec("DROP TABLE IF EXISTS t; CREATE TABLE t (" + strings.Join(header, " NUMERIC, ") + "); BEGIN"); err != nil {
		return err
	}
	insert, err := db.Prepare("INSERT INTO t VALUES (?" + strings.Repeat(", ?", len(header)-1) + ")")
	if err != nil {
		return err
	}
	defer insert.Close()
	cells := make([]any, len(header))
	for _, row := range rows {
		for c := range cells {
			cells[c] = row[c]
		}
		if _, err := insert.Exec(cells...); err != nil {
			return err
		}
	}
	_, err = db.Exec("COMMIT")
	return err
}
