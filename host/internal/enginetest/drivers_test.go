package enginetest

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// drive runs a program from drivers/ once, for all the jobs. Its last two
// arguments name a JSON file of jobs to read, and one of results to write.
func drive(t *testing.T, jobs []job, name string, args ...string) [][]result {
	t.Helper()
	type column struct {
		Name string       `json:"name"`
		Type ruleset.Type `json:"type"`
	}
	type wireJob struct {
		Export  string       `json:"export"`
		Columns []column     `json:"columns"`
		Outputs []string     `json:"outputs"`
		Batches [][][]string `json:"batches"`
	}
	wire := make([]wireJob, len(jobs))
	for i, j := range jobs {
		wire[i] = wireJob{Export: j.export, Columns: []column{}, Outputs: j.outputs, Batches: [][][]string{}}
		for _, f := range j.features() {
			wire[i].Columns = append(wire[i].Columns, column{f.Column, f.Type})
		}
		for _, b := range j.batches {
			rows := make([][]string, len(b.records))
			for n, record := range b.records {
				rows[n] = make([]string, len(record))
				for c, value := range record {
					rows[n][c] = encode(value)
				}
			}
			wire[i].Batches = append(wire[i].Batches, rows)
		}
	}
	data, err := json.Marshal(wire)
	check(t, err)
	dir := t.TempDir()
	in, out := write(t, filepath.Join(dir, "jobs.json"), data), filepath.Join(dir, "results.json")
	cmd := exec.CommandContext(t.Context(), name, append(args, in, out)...)
	cmd.Dir = dir
	output(t, cmd)
	var results [][]result
	check(t, json.Unmarshal(read(t, out), &results))
	return results
}

func driverPath(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("drivers", name))
	check(t, err)
	return path
}

func python(script string, args ...string) func(*testing.T) runner {
	return func(t *testing.T) runner {
		interpreter := filepath.Join(installed(t, "python"), "bin", "python")
		return func(t *testing.T, jobs []job) [][]result {
			return drive(t, jobs, interpreter, append([]string{"-B", driverPath(t, script)}, args...)...)
		}
	}
}

func startSpark(t *testing.T) runner {
	program(t, "java")
	t.Setenv("SPARK_LOCAL_IP", "127.0.0.1")
	return python("sql_driver.py", "spark")(t)
}

func java(jars, class string, args ...string) func(*testing.T) runner {
	return func(t *testing.T) runner {
		command := compileJava(t, jars, class)
		return func(t *testing.T, jobs []job) [][]result {
			return drive(t, jobs, command[0], slices.Concat(command[1:], args)...)
		}
	}
}

// compileJava returns the command that runs a class from drivers/.
func compileJava(t *testing.T, jars, class string) []string {
	java, javac, classes := program(t, "java"), program(t, "javac"), t.TempDir()
	path := filepath.Join(installed(t, jars), "*") + string(filepath.ListSeparator) + classes
	// A short run gains nothing from the optimising compiler.
	output(t, exec.Command(javac, "-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", path, "-d", classes, driverPath(t, "Driver.java"), driverPath(t, class+".java")))
	return []string{java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", path, class}
}

// startGo loads the YAML export with our own loader, and runs it in package eval.
func startGo(*testing.T) runner {
	return func(t *testing.T, jobs []job) [][]result {
		results := make([][]result, len(jobs))
		for i, j := range jobs {
			engine, err := eval.Load(j.export)
			check(t, err)
			for _, b := range j.batches {
				results[i] = append(results[i], decideInGo(engine, j.suite, b))
			}
		}
		return results
	}
}

func decideInGo(engine *eval.Engine, s *suite, b batch) result {
	features := s.features()
	var r result
	for _, record := range b.records {
		values := map[string]any{}
		for i, value := range record {
			switch v := value.(type) {
			case notGiven:
			case decimal:
				values[features[i].Column] = json.Number(v)
			case day, localTime, instant:
				seconds, _ := ruleset.ParseDate(fmt.Sprint(v))
				values[features[i].Column] = ruleset.DateTime(seconds)
			default:
				values[features[i].Column] = v
			}
		}
		d, err := engine.Decide(values)
		if err != nil {
			return result{Error: err.Error()}
		}
		all := map[string]any{"decision": d.Class, "rule": d.Rule, "version": s.version}
		if d.Confidence > 0 {
			all["confidence"] = d.Confidence
		}
		for output, number := range map[string]func() (float64, bool){"probability": d.Probability, "score": d.Score} {
			if x, known := number(); known {
				all[output] = x
			}
		}
		r.Answers = append(r.Answers, s.pick(all))
	}
	return r
}
