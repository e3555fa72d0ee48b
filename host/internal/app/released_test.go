package app

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/neurorule/nrhost/host/internal/decisions"
	"github.com/neurorule/nrhost/ruleset"
)

// The first release learned or counted these rule files from examples/loans,
// and wrote the decisions beside them. They must never be made again.
func TestReleasedRuleFilesOpenWholeAndDecideAsTheyDid(t *testing.T) {
	path := func(name string) string { return filepath.Join("testdata", "released", name) }
	read := func(name string) []byte {
		data, err := os.ReadFile(path(name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	comments, confidences := regexp.MustCompile(`(?m)^ *#.*\n`), regexp.MustCompile(`(?m),0\.\d+$`)
	for name, table := range map[string]string{"plain": "loans", "prior": "loans", "classes": "loans", "updated": "loans", "typed": "typed"} {
		file := read(name + ".yaml")
		rules, err := ruleset.Parse(file)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if written, err := rules.Marshal(); err != nil || !bytes.Equal(written, comments.ReplaceAll(file, nil)) {
			t.Errorf("%s is written back as\n%s\nerror %v", name, written, err)
		}
		var decided bytes.Buffer
		_, err = Predict(t.Context(), &decided, rules, path(table+".csv"), PredictOptions{Output: decisions.Options{Format: decisions.CSV}})
		actual, expected := decided.Bytes(), read(name+".decided.csv")
		if len(rules.Target.Classes) > 2 { // that release smoothed the confidence with one row for each class
			actual, expected = confidences.ReplaceAll(actual, nil), confidences.ReplaceAll(expected, nil)
		}
		if err != nil || !bytes.Equal(actual, expected) {
			t.Errorf("%s decides otherwise than it did: %v", name, err)
		}
	}
}
