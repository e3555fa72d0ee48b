package enginetest

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// startCLIPS asserts all of a job's records, and then runs the rules once.
func startCLIPS(t *testing.T) runner {
	clips := program(t, "clips")
	const field, end, null = "\x1f", "\x1e", "\x1d"
	return func(t *testing.T, jobs []job) [][]result {
		results := make([][]result, len(jobs))
		for i, j := range jobs {
			var script, report strings.Builder
			fmt.Fprintf(&script, "(if (load* %q) then (printout t loaded))\n", j.export)
			script.WriteString(`(deffunction exact (?x) (if (floatp ?x) then (format nil "%.17e" ?x) else (if (eq ?x nil) then "` + null + `" else ?x)))` + "\n")
			fmt.Fprintf(&script, `(deffunction show (?id) (printout t "%s") (do-for-fact ((?f record)) (eq ?f:record-id ?id) (printout t (exact ?f:%s))))`+"\n",
				end, strings.Join(j.outputs, `) "`+field+`" (exact ?f:`))
			features, id := j.features(), 0
			for _, b := range j.batches {
				for _, record := range b.records {
					id++
					fmt.Fprintf(&script, "(assert (record (record-id %d)", id)
					for n, value := range record {
						if value != (notGiven{}) {
							fmt.Fprintf(&script, " (%s %s)", features[n].Name, clipsValue(value))
						}
					}
					script.WriteString("))\n")
					fmt.Fprintf(&report, "(show %d)\n", id)
				}
			}
			path := write(t, filepath.Join(t.TempDir(), "script"), []byte(script.String()+"(run)\n"+report.String()+"(exit)\n"))
			stdout, _ := output(t, exec.Command(clips, "-f2", path))
			said := strings.Split(stdout, end)
			// Only the invalid records may draw a message.
			before := strings.TrimSpace(said[0])
			expected := map[string]string{"types": "record: amount must be a number, not lots", "dates": "record: opened must be a date, not 2023-02-29"}[j.name]
			if !strings.HasSuffix(before, "loaded") && (expected == "" || !strings.Contains(before, expected)) {
				t.Fatalf("%s:\n%.3000s", j.export, before)
			}
			results[i] = splitResults(t, j, said[1:], func(text string) (answer, bool) {
				var a answer
				for n, value := range strings.Split(text, field) {
					a = append(a, value)
					if value == null {
						a[n] = nil
					}
				}
				return a, text != "" && a[0] != nil
			})
			for n := range results[i] {
				if len(results[i][n].Answers) == 0 {
					results[i][n].Error = "not decided"
				}
			}
		}
		return results
	}
}

func clipsValue(value any) string {
	switch v := value.(type) {
	case nil:
		return "nil"
	case bool:
		return strings.ToUpper(fmt.Sprint(v))
	case string:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(v) + `"`
	case float64:
		if math.IsNaN(v) {
			return "(- 1e999 1e999)"
		}
		return strings.Replace(fmt.Sprintf("%.17e", v), "Inf", "1e999", 1)
	}
	return fmt.Sprint(value)
}
