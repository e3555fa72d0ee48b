package enginetest

import (
	"bytes"
	"cmp"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/neurorule/nrhost/plugins/exporters/rulejson"
)

// checked runs a checker over all the exports before an engine runs them.
func checked(start func(*testing.T) runner, checkers func(t *testing.T) [][]string) func(*testing.T) runner {
	return func(t *testing.T) runner {
		run, commands := start(t), checkers(t)
		return func(t *testing.T, jobs []job) [][]result {
			for _, command := range commands {
				cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
				cmd.Dir = filepath.Dir(jobs[0].export)
				for _, j := range jobs {
					cmd.Args = append(cmd.Args, filepath.Base(j.export))
				}
				if said, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%.3000s", command[0], err, said)
				}
			}
			return run(t, jobs)
		}
	}
}

func pythonCheckers(t *testing.T) [][]string {
	bin := filepath.Join(installed(t, "python"), "bin")
	return [][]string{
		{filepath.Join(bin, "ruff"), "check", "--isolated", "--no-cache", "--select", "E4,E7,E9,F,B,I,UP,ANN", "--output-format", "concise"},
		{filepath.Join(bin, "mypy"), "--strict", "--cache-dir", t.TempDir()},
	}
}

func javaScriptCheckers(t *testing.T) [][]string {
	tsc := filepath.Join(installed(t, "js"), "node_modules", ".bin", "tsc")
	return [][]string{{tsc, "--noEmit", "--allowJs", "--checkJs", "--strict", "--target", "es2022", "--lib", "es2022", "--module", "es2022"}}
}

func startNode(t *testing.T) runner {
	node := program(t, "node")
	return func(t *testing.T, jobs []job) [][]result { return drive(t, jobs, node, driverPath(t, "driver.mjs")) }
}

// startJSON holds each export against the schema before a program that knows only the schema runs it.
func startJSON(t *testing.T) runner {
	run := python("json_driver.py")(t)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(rulejson.Schema))
	check(t, err)
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("schema.json", document))
	schema, err := compiler.Compile("schema.json")
	check(t, err)
	return func(t *testing.T, jobs []job) [][]result {
		for _, j := range jobs {
			export, err := jsonschema.UnmarshalJSON(bytes.NewReader(read(t, j.export)))
			check(t, cmp.Or(err, schema.Validate(export)))
		}
		return run(t, jobs)
	}
}
