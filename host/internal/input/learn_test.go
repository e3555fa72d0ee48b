package input

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/neurorule/nrhost/ruleset"
)

func cycle(texts ...string) func(int) string {
	return func(i int) string { return texts[i%len(texts)] }
}

func format(layout string, number func(int) int) func(int) string {
	return func(i int) string { return fmt.Sprintf(layout, number(i)) }
}

func scattered(i int) int { return i * 7919 % 100_003 }

func TestColumnTypes(t *testing.T) {
	g := gridOf(applicants(1000))
	for _, c := range []struct {
		name  string
		value func(i int) string
		want  string // the start of the type and the values, or of why it is left out
	}{
		{"doors", cycle("2", "4", "more", "10"), `category ["2" "4" "10" "more"]`},
		{"country", cycle("", "NA", "NO", "007"), `category ["007" "NA" "NO"]`},
		{"zip", cycle("02134", "90210", "10001"), `category ["02134" "10001" "90210"]`},
		{"merchant", cycle("Acme, Inc.", "Joe's", `a"b`, `x\y`, "<&>", "two\nlines"), `category ["<&>" "a\"b" "Acme, Inc." "Joe's" "two\nlines" "x\\y"]`},
		{"town", format("t%03d", func(i int) int { return i % 400 }), `category ["t000" "t001"`},
		{"diagnosis", func(i int) string { return []string{"V", "", ""}[i%3] + strconv.Itoa(100+i%100) }, `category ["100"`},
		{"ticked", cycle("x", ""), `category ["x"]`},
		{"member", cycle("TRUE", "False", "NA"), "boolean"},
		{"flag", cycle("0", "1"), "number"},
		{"rare", func(i int) string { return strconv.Itoa(i / 996 * i) }, "number"},
		{"salary", format("%d", scattered), "number"},
		{"Reynolds number", format("%d", scattered), "number"},
		{"sorted", format("%d", func(i int) int { return i * i }), "number"},
		{"reference", format("AB-%d", scattered), "it is an identifier"},
		{"opened", format("2024-01-%02d", func(i int) int { return 1 + i%28 }), "it holds dates or times"},
		{"order_date", format("202401%02d", func(i int) int { return 1 + i%28 }), "it holds dates or times"},
		{"remark", format("called about order %d today", scattered), "it is free text"},
		{"planet", cycle("Earth", "earth "), "it has one value"},
		{"one", cycle("1", "1.0"), "it has one value"},
		{"nothing", cycle("", " "), "it is empty"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := learn(t, g.prepend(c.name, c.value).csv(), LearnOptions{})
			got := fmt.Sprintf("%s %q", d.Features[0].Type, rulesFor(t, d).Features[0].Values)
			if len(d.LeftOut) > 0 {
				got = d.LeftOut[0].Reason
				wantText(t, d.Notices, fmt.Sprintf("left out %q: %s", c.name, got))
			}
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestFlagsOverruleTypes(t *testing.T) {
	g := gridOf(applicants(50)).prepend("id", strconv.Itoa).prepend("mcc", cycle("5411", "7995.0", "742")).
		prepend("month", cycle("01", "02")).prepend("gene", cycle("AA", "Aa", "aa")).prepend("w", cycle("1", "2.5"))
	d := learn(t, g.csv(), LearnOptions{
		Options: Options{KeepCase: []string{"gene"}}, Weight: "W", Ignore: []string{"age"}, Categorical: []string{"mcc"}, Numeric: []string{"id", "month"},
	})
	var got []string
	for _, f := range d.Features[:5] {
		got = append(got, fmt.Sprint(f.Name, " ", f.Type, f.Values))
	}
	wantText(t, got, "[gene category[AA Aa aa] month number[] mcc category[742 5411 7995] id number[] Yearly_income number[]]")
	wantText(t, d.Weights, "[2.5 1 2.5")
	wantText(t, d.Notices, `the target is the last column, "class"`)
}

func TestFeaturesRecordWhatWasMerged(t *testing.T) {
	d := learn(t, "job,pay,y\nnurse,0.3,a\nNurse,NA,b\nnurse ,0.30000000000000004,A\n?,-1,b\nclerk,12.5,b\n", LearnOptions{Options: Options{Missing: []string{"job=?", "pay=-1"}}})
	want := []ruleset.Feature{
		{
			Name: "job", Column: "job", Type: ruleset.Category, Values: []string{"clerk", "nurse"}, Missing: []string{"?"},
			Aliases: []ruleset.Alias{{Spelling: "Nurse", Value: "nurse"}, {Spelling: "nurse ", Value: "nurse"}},
		},
		{Name: "pay", Column: "pay", Type: ruleset.Number, Missing: []string{"-1", "NA"}, Range: &ruleset.Range{Min: 0.3, Max: 12.5}},
	}
	if !reflect.DeepEqual(d.Features, want) {
		t.Errorf("got %+v, want %+v", d.Features, want)
	}
	wantText(t, d.Table.Columns[1].Numbers, "[0.3 NaN 0.30000000000000004 NaN 12.5]")
	wantText(t, d.Notices, `merged spellings of the same category in "job"`, `read "NA" as missing in "pay"`, `spellings of the classes in "y"`)
}

func TestDeclaredFeatures(t *testing.T) {
	g := gridOf(applicants(50)).prepend("id", strconv.Itoa).with(2, 1+jobColumn, "RN")
	d := learn(t, g.csv(), LearnOptions{Classes: []string{"13.0", "14"}, Declared: []ruleset.Feature{
		{Column: "id", Type: ruleset.Number, Missing: []string{"1"}},
		{Column: "MÉTIER", Type: ruleset.Category, Values: []string{"Nurse", "pilot"}, Aliases: []ruleset.Alias{{Spelling: "RN", Value: "Nurse"}}},
	}})
	wantText(t, d.Table.Columns[0].Numbers, "[NaN 2 3")
	wantText(t, rulesFor(t, d).Features[1+jobColumn], "MÉTIER category [café owner clerk Nurse pilot] [{RN Nurse} {nurse Nurse}]")
	wantText(t, d.Target.Classes, "[12 13.0]")
}

func TestRowsWithoutAClass(t *testing.T) {
	d := learn(t, "x,y\n1,+\n2,\nword,NA\n4,-\n5,?\n", LearnOptions{})
	wantText(t, fmt.Sprint(d.Target.Classes, d.ClassRows, d.Table.Columns[0].Numbers), "[+ -] [1 1] [1 4]")
	wantText(t, d.Notices, `left out 3 rows with no class, such as "NA" on line 4`)
	wantText(t, learn(t, "x,y\n1,EU\n3,NA\n2,AS\n", LearnOptions{}).Target.Classes, "[AS EU NA]")
	wantText(t, learn(t, "x,y\n1,null\n3,some\n", LearnOptions{Categorical: []string{"y"}}).Target.Classes, "[null some]")
	wantText(t, learn(t, "x,y\n2,aproved\n"+strings.Repeat("1,approved\n", 30), LearnOptions{}).Notices, `only 1 row (did you mean "approved"?)`)
}

func TestTypedDatesAreLeftOut(t *testing.T) {
	day := func(i int) time.Time { return time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC) }
	book := asWorkbook(applicants(60), func(book *excelize.File) {
		for i := range 60 {
			check(book.SetCellValue("Sheet1", "A"+strconv.Itoa(i+4), day(i)))
		}
	})
	wantText(t, learn(t, book, LearnOptions{}).LeftOut, "{age it holds dates or times")

	type sale struct {
		When  time.Time `parquet:"when,timestamp"`
		Tags  []string  `parquet:"tags,list"`
		Price int64     `parquet:"price,decimal(2:12)"`
		Buyer struct {
			Visits uint32 `parquet:"visits"`
		} `parquet:"buyer"`
		Sold bool `parquet:"sold"`
	}
	sales := []sale{{When: day(0), Tags: []string{"a", "b"}, Price: -5, Sold: true}, {When: day(1), Price: 1999}}
	sales[0].Buyer.Visits = 4e9
	d := learn(t, asParquet(sales), LearnOptions{})
	wantText(t, d.Notices, `"tags" holds lists`, `"when": `+"it holds dates or times")
	wantText(t, fmt.Sprint(d.Features[1].Column, d.Table.Columns, d.Target.Classes), "buyer.visits[{[-0.05 19.99] [] []} {[4e+09 0] [] []}] [false true]")
}

func TestSampleKeepsRareClassesAndScanSeesAll(t *testing.T) {
	const rows = 40_000
	g := gridOf(applicants(rows)).prepend("w", cycle("1", "3")).rows(func(i int, row []string) []string {
		switch i % 1000 {
		case 1:
			row[1+classColumn] = "fraud"
		case 2:
			row[1+classColumn] = ""
		case 3:
			row[1+jobColumn], row[1+ageColumn] = strings.ToUpper(row[1+jobColumn]), "n/a"
		}
		return row
	})
	text, o := g.csv(), LearnOptions{Weight: "w", Seed: 1}
	whole := learn(t, text, o)
	o.MaxRows, o.MaxCells, o.Stdin = 5000, 5*1040, strings.NewReader(text)
	sample := must(Learn(t.Context(), Stdin, o))
	defer sample.Close()

	counts := make([]int, 3)
	all, picked := held(whole), held(sample)
	for i, at := range sample.RowNumbers {
		counts[sample.Labels[i]]++
		if !slices.Equal(picked.records[i], all.records[at]) || picked.labels[i] != all.labels[at] || picked.weights[i] != all.weights[at] {
			t.Fatalf("sampled row %d is not row %d", i, at)
		}
	}
	wantText(t, counts, "[500 500 40]")
	if middle := sample.RowNumbers[520]; !slices.IsSorted(sample.RowNumbers) || middle < 0.45*rows || middle > 0.55*rows {
		t.Errorf("the sample is not spread in order; its middle is row %d", middle)
	}
	if want := []float64{float64(whole.ClassRows[0]) / 500, float64(whole.ClassRows[1]) / 500, 1}; !slices.Equal(sample.Represents, want) || whole.Represents != nil {
		t.Errorf("rows represent %v, want %v", sample.Represents, want)
	}
	if sample.Hash != whole.Hash || sample.Rows != rows-40 {
		t.Errorf("the sample has hash %s of %d rows, and the whole %s", sample.Hash, sample.Rows, whole.Hash)
	}

	rules := rulesFor(t, sample)
	var fromSample, fromMemory, fromFile content
	check(sample.Scan(t.Context(), rules, fromSample.add))
	check(whole.Scan(t.Context(), rules, fromMemory.add))
	must(Scan(t.Context(), save(t, text), rules, ScanOptions{Labelled: true, Weight: "w"}, fromFile.add))
	if !reflect.DeepEqual(fromSample, all) || !reflect.DeepEqual(fromMemory, all) || !reflect.DeepEqual(fromFile, all) {
		t.Error("the scans differ")
	}
}

func TestThreadsNeverChangeTheResult(t *testing.T) {
	text := gridOf(applicants(50_000)).prepend("id", format("p%d", scattered)).prepend("town", cycle("Ely", "ELY", "Ayr")).with(45_000, 2, "?").csv()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var results []string
	for _, threads := range []int{1, 8} {
		runtime.GOMAXPROCS(threads)
		d := learn(t, text, LearnOptions{MaxRows: 999, Seed: 5})
		results = append(results, fmt.Sprint(string(must(rulesFor(t, d).Marshal())), d.Hash, d.Notices, d.RowNumbers, d.Table))
	}
	if results[0] != results[1] {
		t.Error("one thread and eight differ")
	}
}

func TestHashSeesOneCell(t *testing.T) {
	g := gridOf(applicants(30))
	hashes := map[string]bool{}
	for _, changed := range []grid{g, g.with(9, ageColumn, "99"), g.with(9, jobColumn, "clerk"), g.with(9, classColumn, "12"), g.with(9, classColumn, "13")} {
		hashes[learn(t, changed.csv(), LearnOptions{}).Hash] = true
	}
	if len(hashes) != 4 { // one of the two classes is the row's own
		t.Errorf("got %d hashes, want 4", len(hashes))
	}
}
