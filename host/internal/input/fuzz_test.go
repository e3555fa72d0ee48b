package input

import (
	"reflect"
	"strings"
	"testing"
	"unicode"
)

// FuzzLearn requires that any bytes are refused in a message fit for a
// terminal, or give valid features with which Scan reads the same rows.
func FuzzLearn(f *testing.F) {
	rows := applicants(12)
	for _, forms := range []map[string]form{textForms(gridOf(applicants(24))), formatForms(rows)} {
		for _, form := range forms {
			f.Add([]byte(form.content))
		}
	}
	f.Add([]byte("{\"a\":[1,{\"b\":2}],\"y\":\"\\ud83d\"}\n{\"y\":false,\"a\":-1e3}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		path := save(t, string(data))
		d, err := Learn(t.Context(), path, LearnOptions{})
		if err != nil {
			if strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Fatalf("the message has a control character: %q", err)
			}
			return
		}
		defer d.Close()
		var scanned content
		if _, err := Scan(t.Context(), path, rulesFor(t, d), ScanOptions{Labelled: true}, scanned.add); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(scanned, held(d)) {
			t.Fatalf("Scan read %v, and Learn %v", scanned, held(d))
		}
	})
}

// FuzzSheet looks for a panic in the reader of a sheet's XML.
func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="A2" s="1" t="s"><v>0</v></c><c><f>A1</f><v>1</v></c></row>`, `<mergeCell ref="A2:B3"/>`)
	f.Add(`<row><c t="inlineStr"><is><r><t>a&amp;<![CDATA[b]]></t></r></is></c><!-- c --><c t='b'><v>1</v></c></row><row r="5"><c><v>2.5</v></c></row>`, `<mergeCell ref="B2:B9"/>`)
	f.Fuzz(func(t *testing.T, rows, afterRows string) {
		if d, err := Learn(t.Context(), save(t, handMade(rows, afterRows, "")), LearnOptions{Dates: true}); err == nil {
			check(d.Close())
		}
	})
}
