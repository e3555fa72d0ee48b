package input

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
)

func TestRow(t *testing.T) {
	text := gridOf(applicants(20_000)).csv()
	d, path := learn(t, text, LearnOptions{}), save(t, text)
	if got := must(Row(t.Context(), path, rulesFor(t, d), Options{}, 15_000)); !slices.Equal(got, d.Table.Record(14_999)) {
		t.Errorf("row 15000 is %v", got)
	}
	_, err := Row(t.Context(), path, rulesFor(t, d), Options{}, 20_001)
	wantText(t, err, "no row 20001", "20,000 rows")
}

func TestScanNotices(t *testing.T) {
	g := gridOf(applicants(30))
	rules := rulesFor(t, learn(t, g.csv(), LearnOptions{}))
	g = g.with(4, jobColumn, "pilot").with(9, jobColumn, "pilot ").with(1, jobColumn, "Clerk").
		column(ownerColumn, func(string) string { return "" }).column(ratioColumn, func(string) string { return "12,3%" })
	var scanned content
	summary := must(Scan(t.Context(), save(t, g.join(";")), rules, ScanOptions{Options: Options{Percent: "fraction"}}, scanned.add))
	wantText(t, scanned.records[8], "{true 0.123 } {true 0 pilot}")
	wantText(t, summary, "CSV with semicolons 30", `do not know in 2 rows, such as "pilot" on line 5`, `every row has a missing value in "owner"`,
		`comma as the decimal mark in "ratio"`, `12% as 0.12 in "ratio"`, `other spellings of the categories in "métier"`)
}

func TestInterruptEndsAWaitForStdin(t *testing.T) {
	stdin, typing := io.Pipe()
	defer typing.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		must(typing.Write([]byte("x,y\n1,a\n")))
		interrupt()
	}()
	if _, err := Learn(ctx, Stdin, LearnOptions{Options: Options{Layout: Layout{Stdin: stdin}}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
