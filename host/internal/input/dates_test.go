package input

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/neurorule/nrhost/ruleset"
)

func day(i int) time.Time { return time.Date(1998, 1, 1+scattered(i)%9000, 0, 0, 0, 0, time.UTC) }

func dated(rows int, layout string, moment func(int) time.Time) grid {
	return gridOf(applicants(rows)).prepend("start date", func(i int) string { return moment(i).Format(layout) })
}

func wantDates(t *testing.T, d *Dataset, moment func(int) time.Time) {
	t.Helper()
	if d.Features[0].Type != ruleset.Date {
		t.Fatalf("no dates: %v", d.Notices)
	}
	for row, seconds := range d.Table.Columns[0].Numbers {
		if want := moment(row + 1); seconds != ruleset.DateOf(want) {
			t.Fatalf("read %s, want %s", ruleset.FormatDate(seconds), want)
		}
	}
}

func TestDatesAsPeopleSaveThem(t *testing.T) {
	moment := func(i int) time.Time {
		return day(i).Add(time.Duration(i) * 37 * time.Minute).In(time.FixedZone("CET", 3600))
	}
	for _, c := range []struct {
		moment  func(int) time.Time
		layouts []string
	}{
		{day, []string{"2006-01-02", "2006/1/2", "20060102", "02/01/2006", "1/2/06", "2.1.2006", "02.01.06", "01-02-2006", "2 Jan 2006",
			"02-Jan-06", "02Jan2006", "January 2, 2006", "Monday, Jan. 2 2006", "2006年1月2日"}},
		{moment, []string{time.RFC3339, time.DateTime, time.RFC1123, time.RFC1123Z, time.UnixDate, "1/2/2006 3:04 PM", "02.01.2006 15:04:05,000", "02Jan2006:15:04:05"}},
	} {
		for _, layout := range c.layouts {
			t.Run(layout, func(t *testing.T) {
				wantDates(t, learn(t, dated(80, layout, c.moment).csv(), LearnOptions{Dates: true}), c.moment)
			})
		}
	}
}

func TestSpreadsheetSerialDates(t *testing.T) {
	serial := func(i int) string { return fmt.Sprint(day(i).Unix()/86400 + 25569) }
	g := gridOf(applicants(60))
	wantDates(t, learn(t, g.prepend("order date", serial).csv(), LearnOptions{Dates: true}), day)
	wantText(t, learn(t, g.prepend("spend to date", serial).csv(), LearnOptions{Dates: true}).Features[0].Type, "number")
}

func TestTypedDates(t *testing.T) {
	type row struct {
		When  time.Time `parquet:"when,timestamp"`
		Class int       `parquet:"class"`
	}
	var rows []row
	for i := 1; i <= 60; i++ {
		rows = append(rows, row{day(i), i % 2})
	}
	book := asWorkbook(applicants(60), func(book *excelize.File) {
		for i, r := range rows {
			check(book.SetCellValue("Sheet1", "A"+strconv.Itoa(i+4), r.When))
		}
	})
	for _, content := range []string{asParquet(rows), book} {
		wantDates(t, learn(t, content, LearnOptions{Dates: true}), day)
	}
}

// monthRules test the month of a table's first feature.
func monthRules(d *Dataset) *ruleset.RuleSet {
	month := ruleset.FormulaFeature("m", ruleset.Call(ruleset.OpMonth, ruleset.Ref(0)))
	return &ruleset.RuleSet{Target: d.Target, Features: []ruleset.Feature{d.Features[0], month}, Rules: []ruleset.Rule{{When: []ruleset.Test{{Feature: 1, Kind: ruleset.NotIn}}}}}
}

func TestOrderOfDayAndMonth(t *testing.T) {
	early := func(i int) time.Time { return time.Date(2020+i%5, time.Month(1+i%12), 1+i%11, 0, 0, 0, 0, time.UTC) }
	doubtful := dated(9000, "02/01/2006", early)
	d := learn(t, doubtful.csv(), LearnOptions{Dates: true})
	wantText(t, d.Notices, `left out "start date"`, "could have the day or the month first; pass --date-order dmy")

	d = learn(t, doubtful.csv(), LearnOptions{Dates: true, Options: Options{DateOrder: "dmy"}})
	wantDates(t, d, early)
	scan := func(g grid) (first string, err error) {
		_, err = Scan(t.Context(), save(t, g.csv()), monthRules(d), ScanOptions{AllFeatures: true}, func(b *Batch) error {
			first = cmp.Or(first, ruleset.FormatDate(b.Table.Columns[0].Numbers[10]))
			return nil
		})
		return first, err
	}
	for want, g := range map[string]grid{
		"2021-12-01 <nil>":            doubtful.with(8999, 0, "13/01/2020"),
		"2021-01-12 <nil>":            doubtful.with(8999, 0, "01/13/2020"),
		"--date-order dmy":            doubtful,
		"another order than the rest": doubtful.with(5, 0, "13/01/2020").with(8999, 0, "01/13/2020"),
		`"30/02/2020" is not a date`:  doubtful.with(5, 0, "13/01/2020").with(6, 0, "30/02/2020"),
	} {
		wantText(t, fmt.Sprintln(scan(g)), want)
	}
}

func TestATimestampAtMidnightOfAMissingDayIsMissing(t *testing.T) {
	type row struct {
		Closed time.Time `parquet:"closed,timestamp(millisecond)"`
	}
	never := time.Date(2199, 12, 31, 0, 0, 0, 0, time.UTC)
	rules := must(ruleset.Parse([]byte(`{format: 2, target: {column: class, classes: [a, b]}, features: [{name: closed, type: date, missing: ["2199-12-31"]}],
  rules: [{when: year(closed) > 2000, then: a}], default: {then: b}}`)))
	var got []float64
	must(Scan(t.Context(), save(t, asParquet([]row{{never}, {never.Add(time.Hour)}})), rules, ScanOptions{AllFeatures: true}, func(b *Batch) error {
		got = append(got, b.Table.Columns[0].Numbers...)
		return nil
	}))
	if len(got) != 2 || !math.IsNaN(got[0]) || got[1] != float64(never.Unix()+3600) {
		t.Errorf("got %v", got)
	}
}
