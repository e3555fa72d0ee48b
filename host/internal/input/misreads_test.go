package input

import (
	"fmt"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
)

// scanned returns what a scan reads in each row's first feature, and its notices or error.
func scanned(t *testing.T, content string, f ruleset.Feature, o Options) string {
	t.Helper()
	f.Name = "f"
	rules := &ruleset.RuleSet{Features: []ruleset.Feature{f}, Rules: []ruleset.Rule{{When: []ruleset.Test{{Kind: ruleset.NotIn}}}}}
	var values []float64
	summary, err := Scan(t.Context(), save(t, content), rules, ScanOptions{Options: o}, func(b *Batch) error {
		values = append(values, b.Table.Columns[0].Numbers...)
		return nil
	})
	if err != nil {
		return fmt.Sprint(len(values), " rows, then ", err)
	}
	return fmt.Sprint(len(values), " rows: ", values[:min(len(values), 10)], summary.Notices)
}

var plainX = ruleset.Feature{Column: "x", Type: ruleset.Number}

// typeOf says what Learn makes of a column.
func typeOf(t *testing.T, value func(int) string) string {
	t.Helper()
	d, err := Learn(t.Context(), save(t, gridOf(applicants(300)).prepend("v", value).join("\t")), LearnOptions{})
	if err != nil {
		return err.Error()
	}
	defer d.Close()
	return fmt.Sprint(d.Features[0].Column, " ", d.Features[0].Type, d.Features[0].Values)
}

func TestNumbersAndCodes(t *testing.T) {
	for want, value := range map[string]func(int) string{
		"v category[40000000000000000001 40000000000000000002]": cycle("40000000000000000001", "40000000000000000002"),
		"v number":                  cycle("0", "01", "07", "12", "130"),
		"v number[]":                cycle("1.250", "17.125", "3.000"),
		"v category[01 02 11]":      cycle("01", "02", "11"),
		"v category[1 2 None]":      cycle("1", "2", "None", ""),
		"v number[":                 cycle("1", "2", "None"),
		"v category[100xx 101xx":    format("%dxx", func(i int) int { return 100 + i%40 }),
		"is a number with a unit":   format("%dkg", func(i int) int { return 100 + i%40 }),
		"--decimal point or":        cycle("950", "12.500", "101.375"),
		"could have decimals or th": func(i int) string { return cycle("7", fmt.Sprint(i, ".123"), fmt.Sprint(i%90+1, ".456"))(i) },
	} {
		wantText(t, typeOf(t, value), want)
	}
}

func TestTheRulesRangeShowsThousandsAndOtherScales(t *testing.T) {
	income := ruleset.Feature{Column: "x", Type: ruleset.Number, Range: &ruleset.Range{Min: 8000, Max: 90000}, Step: 1}
	rows := func(n int, value string) string { return "x,y\n" + strings.Repeat(value+",a\n", n) }
	wantText(t, scanned(t, rows(2, "31.500"), income, Options{}), "0 rows", "--decimal")
	wantText(t, scanned(t, rows(2, "31.500"), income, Options{Decimal: "comma"}), "[31500 31500]")
	wantText(t, scanned(t, rows(2, "31.500"), plainX, Options{}), "[31.5 31.5]")
	wantText(t, scanned(t, rows(20, "31"), income, Options{}), "0 rows", "range of 8000 to 90000", "--allow-out-of-range")
	wantText(t, scanned(t, rows(20, "31"), income, Options{AllowOutOfRange: true}), "20 rows:", "outside the rules' range")
	wantText(t, scanned(t, rows(19, "31"), income, Options{}), "19 rows:", "in 19 of 19 rows")
	wantText(t, scanned(t, rows(50, "95000"), income, Options{}), "50 rows:", "outside the rules' range")
	wantText(t, scanned(t, rows(100_000, "31")+strings.Repeat("9000,a\n", 100_001), income, Options{}), "200001 rows:", "] []")
	income.Written = &ruleset.Written{Decimal: ",", Thousands: []string{"."}}
	wantText(t, scanned(t, rows(2, "31.500"), income, Options{}), "[31500 31500]")
}

func TestEveryRowGetsADecision(t *testing.T) {
	const many = 150_000 // more than a block
	for content, want := range map[string]string{
		"x,y\n,\n1,a\n\n , \n2,b\n,\n,\n":                 "4 rows: [NaN 1 NaN 2]",
		"x,y\n1,a\n\"\",\"\"\n":                           "2 rows: [1 NaN]",
		"x\r\n1\r\n\r\n2\r\n\r\n":                         "3 rows: [1 NaN 2]",
		"x\r\r\n1\r\r\n2\r\r\n":                           "2 rows: [1 2]",
		"x,y\n1,a\n" + strings.Repeat(",\n", many):        "1 rows",
		"x,y\n" + strings.Repeat(",\n", many) + "1,a\n":   "150001 rows",
		"n,x\n\"Big Al,1\nTV 32\",2\nEd,3\n":              "line 2, column \"n\": a quote opens here",
		"n,m,x\na,\"1 High St, Ely\nCambs, UK\",1\nb,c,2": "2 rows: [1 2]",
	} {
		wantText(t, scanned(t, content, plainX, Options{}), want)
	}
	wantText(t, scanned(t, "x,y\n1,a\n,\n2,b\n", plainX, Options{Layout: Layout{SkipBlankRows: true}}), "2 rows")
}

func TestSpacesSeparateOnlyWhereNothingElseDoes(t *testing.T) {
	wantText(t, scanned(t, "   w     x\n0  a   1.5\n1  b  20\n", plainX, Options{}), "[1.5 20]")
	wantText(t, scanned(t, "w x\na 1,5\nb\t2,25\n", plainX, Options{}), "[1.5 2.25]")
	wantText(t, scanned(t, "Loan report\nname,x\nAnn Lee,1\nBo Day,2\n", plainX, Options{}), "[1 2]")
	wantText(t, scanned(t, "net pay\n1 200\n3 400\n", ruleset.Feature{Column: "net pay", Type: ruleset.Number}, Options{}), "[1200 3400]")
}

func TestNAAsAClass(t *testing.T) {
	classes := func(o LearnOptions, labels ...string) string {
		d, err := Learn(t.Context(), save(t, gridOf(applicants(90)).prepend("y", cycle(labels...)).csv()), LearnOptions{Options: o.Options, Target: "y"})
		if err != nil {
			return err.Error()
		}
		defer d.Close()
		return fmt.Sprint(d.Target.Classes, d.Target.Missing)
	}
	wantText(t, classes(LearnOptions{}, "LATAM", "NA", "EMEA"), "[EMEA LATAM NA]")
	wantText(t, classes(LearnOptions{}, "Mg", "Na", "Fe"), "[Fe Mg Na]")
	wantText(t, classes(LearnOptions{}, "yes", "NA", "no"), "[no yes]")
	wantText(t, classes(LearnOptions{}, "north", "NA", "south"), "--categorical y", "--missing y=NA")
	wantText(t, classes(LearnOptions{Options: Options{Missing: []string{"y=NA"}}}, "north", "NA", "south"), "[north south] [NA]")
}

func TestScanKnowsTheTargetsMissingTexts(t *testing.T) {
	text := "x,y\n1,a\n2,open\n3,b\n"
	rules := rulesFor(t, learn(t, text, LearnOptions{Options: Options{Missing: []string{"y=open"}}}))
	var read content
	must(Scan(t.Context(), save(t, text), rules, ScanOptions{Labelled: true}, read.add))
	wantText(t, read.labels, "[0 1]")
}

func TestFeaturesRecordHowTheyWereWritten(t *testing.T) {
	for want, cells := range map[string][]string{
		"<nil>":                          {"1.5", "-2000"},
		"&{true  [] [] [] }":             {" ", "5", "7"},
		"&{false  [] [%] [] }":           {"5.5%", "7%"},
		"&{false  [,] [$] [()] }":        {"$1,200.50", "($7.00)"},
		"&{false , [.] [€] [trailing] }": {"1.200,50 €", "7 €-"},
		"&{false  [] [] [] dmy}":         {"13/01/2024", "01/02/2024"},
		"&{false  [] [] [] words}":       {"13 Jan 2024", "1 Feb 2024"},
	} {
		d := learn(t, gridOf(applicants(30)).prepend("v", cycle(cells...)).join("|"), LearnOptions{Dates: true})
		if got := fmt.Sprint(d.Features[0].Written); got != want {
			t.Errorf("%q: got %s, want %s", cells, got, want)
		}
	}
	wantText(t, learn(t, gridOf(applicants(30)).join(", "), LearnOptions{}).Features[jobColumn].Written, "&{true ")
}

func TestARFF(t *testing.T) {
	const header = "% made by hand\n@RELATION 'a b'\n\n@attribute 'net pay' REAL\n@attribute ward{1, 2,'3'}\n@attribute job {clerk,'it\\'s, odd'}\n@attribute y {a,b}\n@DATA\n"
	d := learn(t, header+"1.250,1,clerk,a\n% a note\n?, 3, 'it\\'s, odd', b % another\n{0 7,1 2,3 b}\n{2 ?}\n", LearnOptions{})
	wantText(t, d.Table.Columns, "[{[1.25 NaN 7 0] [] []} {[] [0 2 1 0] [1 2 3]} {[] [0 1 0 -1] [clerk it's, odd]}]")
	wantText(t, fmt.Sprint(d.Features[0].Column, d.Labels), "net pay[0 1 1 0]")
	for row, want := range map[string]string{"1,1,clerk": "line 9: the row has 3 of", "1,1,clerk,a,{2}": "weight in braces", "{9 1}": "number of an attribute"} {
		_, err := Learn(t.Context(), save(t, header+row), LearnOptions{})
		wantText(t, err, want)
	}
	var wide strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&wide, "@attribute a_long_name_%d numeric\n", i)
	}
	wantText(t, scanned(t, "@relation r\n"+wide.String()+"@attribute x numeric\n@data\n"+strings.Repeat("{4000 5}\n{}\n", 2500), plainX, Options{}), "5000 rows: [5 0 5")
}

func TestKeptCellsAreCopiedAsTheyAre(t *testing.T) {
	type sale struct {
		Key   string `parquet:"key"`
		Price int64  `parquet:"price,decimal(2:12)"`
	}
	var got []string
	o := ScanOptions{Keep: []string{"key", "price"}, KeepTypes: true}
	must(Scan(t.Context(), save(t, asParquet([]sale{{" A1 ", 1999}})), &ruleset.RuleSet{}, o, func(b *Batch) error {
		got = append(got, b.Kept(0, 0)+"|"+b.Kept(0, 1), b.KeptValue(0, 1).String())
		return nil
	}))
	wantText(t, got, "[ A1 |19.99 1999]")
}
