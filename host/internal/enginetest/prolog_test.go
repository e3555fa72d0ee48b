package enginetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func startSWI(t *testing.T) runner {
	swipl := program(t, "swipl")
	t.Setenv("LC_ALL", "C") // the export must not depend on the locale
	return prolog(func(text string) []rune { return []rune(text) }, func(codes []rune) string { return string(codes) },
		func(export, driver, goal string) *exec.Cmd {
			return exec.Command(swipl, "-q", "-g", goal, "-t", "halt", export, driver)
		})
}

// To GNU Prolog, each byte is a character.
func startGNU(t *testing.T) runner {
	gprolog := program(t, "gprolog")
	return prolog(func(text string) []byte { return []byte(text) }, func(codes []byte) string { return string(codes) },
		func(export, driver, goal string) *exec.Cmd {
			return exec.Command(gprolog, "--consult-file", export, "--consult-file", driver, "--entry-goal", goal, "--entry-goal", "halt")
		})
}

// prolog hands texts over as lists of codes, so that it shares no quoting with
// the exporter.
func prolog[Code rune | byte](toCodes func(string) []Code, toText func([]Code) string, command func(export, driver, goal string) *exec.Cmd) runner {
	codes := func(text string) string { return strings.ReplaceAll(fmt.Sprint(toCodes(text)), " ", ",") }
	return func(t *testing.T, jobs []job) [][]result {
		dir := t.TempDir()
		in, out := filepath.Join(dir, "records"), filepath.Join(dir, "answers")
		results := make([][]result, len(jobs))
		for i, j := range jobs {
			var terms strings.Builder
			var columns []string
			for _, f := range j.features() {
				columns = append(columns, codes(f.Column))
			}
			fmt.Fprintf(&terms, "[%s].\n", strings.Join(columns, ","))
			for _, b := range j.batches {
				for _, record := range b.records {
					values := make([]string, len(record))
					for n, value := range record {
						values[n] = prologValue(value, codes)
					}
					fmt.Fprintf(&terms, "[%s].\n", strings.Join(values, ","))
				}
			}
			write(t, in, []byte(terms.String()))
			stdout, stderr := output(t, command(j.export, driverPath(t, "driver.pl"), fmt.Sprintf("decide_file('%s', '%s', [%s])", in, out, strings.Join(j.outputs, ","))))
			// Both exit with 0 whatever went wrong.
			if said := strings.ToLower(stdout + stderr); strings.Contains(said, "warning") || strings.Contains(said, "error") {
				t.Fatalf("%s:\n%.3000s", j.export, stdout+stderr)
			}
			results[i] = splitResults(t, j, strings.Split(strings.TrimSpace(string(read(t, out))), "\n"), func(line string) (answer, bool) {
				var values []json.RawMessage
				err := json.Unmarshal([]byte(line), &values)
				a := make(answer, len(values))
				for n, value := range values {
					var text []Code
					if value[0] == '[' && json.Unmarshal(value, &text) == nil {
						a[n] = toText(text)
					} else {
						err = cmp.Or(err, json.Unmarshal(value, &a[n]))
					}
				}
				return a, err == nil
			})
		}
		return results
	}
}

func prologValue(value any, codes func(string) string) string {
	switch v := value.(type) {
	case nil:
		return "missing"
	case notGiven:
		return "absent"
	case string:
		return "text(" + codes(v) + ")"
	case day:
		return "value(date(" + strings.ReplaceAll(string(v), "-", ",") + "))"
	case localTime:
		return "value(date(" + strings.NewReplacer("-", ",", "T", ",", ":", ",").Replace(string(v)) + ",0,-,-))"
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Sprintf("special('%v')", v)
		}
		return fmt.Sprintf("value(%.17e)", v)
	}
	return fmt.Sprintf("value(%v)", value)
}

// splitResults deals out what an engine said of each record to the job's
// batches. What does not parse as an answer is an error.
func splitResults(t *testing.T, j job, said []string, parse func(string) (answer, bool)) []result {
	t.Helper()
	results := make([]result, len(j.batches))
	for i, b := range j.batches {
		if len(said) < len(b.records) {
			t.Fatalf("%s: the answers end within the batch %q", j.export, b.name)
		}
		for _, text := range said[:len(b.records)] {
			if a, ok := parse(text); ok {
				results[i].Answers = append(results[i].Answers, a)
			} else {
				results[i].Error = text
			}
		}
		said = said[len(b.records):]
	}
	return results
}
