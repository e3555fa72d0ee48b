package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/neurorule/nrhost/bench/synth"
)

// A size is one column of the scale suite's table.
type size struct {
	name        string
	rows, rules int
	synth.Shape
}

func sizes() []size {
	base := size{"base", 50_000, 50, synth.Shape{Columns: 20, Categories: 20, Classes: 3}}
	vary := func(name string, change func(*size)) size {
		s := base
		s.name = name
		change(&s)
		return s
	}
	return []size{
		vary("small", func(s *size) { s.rows, s.rules = 200, 5 }),
		base,
		vary("rows", func(s *size) { s.rows *= 10 }),
		vary("columns", func(s *size) { s.Columns *= 10 }),
		vary("categories", func(s *size) { s.Categories *= 10 }),
		vary("classes", func(s *size) { s.Classes *= 10 }),
		vary("rules", func(s *size) { s.rules *= 10 }),
	}
}

// scaleCommands run in the scratch folder. Each is a name and its arguments.
func scaleCommands() (commands [][2]string) {
	add := func(name, args string) { commands = append(commands, [2]string{name, args}) }
	const generate, positive = "generate --out learned.yaml --data ", "class1"
	add("version", "version")
	add("generate", generate+"t.csv")
	add("generate --points", generate+"t.csv --points --positive "+positive)
	add("generate --monotone", generate+"t.csv --monotone x1="+positive)
	add("generate with groups and dates", generate+"visits.csv")
	add("generate from sqlite", generate+"t.db --table t")
	for _, format := range []string{"csv.gz", "jsonl", "parquet", "xlsx", "db --table t"} {
		add("predict from "+strings.Fields(format)[0], "predict --rules rules.yaml --out out.csv --data t."+format)
	}
	for _, format := range []string{"jsonl", "parquet"} {
		add("predict to "+format, "predict --rules rules.yaml --data t.csv --out out."+format)
	}
	add("score --by", "score --rules rules.yaml --data t.csv --by x4 --positive "+positive)
	for _, kind := range ruleKinds {
		rules := " --rules " + kind.name + ".yaml"
		both := rules + " --data t.csv"
		on := func(name, args string) { add(kind.name+": "+name, args) }
		on("score", "score"+both)
		on("report", "report"+both+" --out report.html")
		on("predict", "predict"+both+" --out out.csv")
		on("predict --reasons", "predict"+both+" --reasons --out out.csv")
		on("explain", "explain"+both+" --row 100")
		on("consult", "consult"+rules)
		on("check", "check"+rules)
		on("check --monotone", "check"+rules+" --monotone x0="+positive)
		on("diff", "diff "+kind.name+".yaml moved-"+kind.name+".yaml")
		on("diff --data", "diff "+kind.name+".yaml moved-"+kind.name+".yaml --data t.csv")
		on("export --cases", "export"+rules+" --format yaml --cases cases.csv")
		for _, format := range []string{"yaml", "prolog", "drools", "sql", "dmn", "pmml", "clips", "python", "javascript", "java", "json"} {
			on("export "+format, "export"+rules+" --format "+format)
		}
	}
	return commands
}

// scaleSuite prints milliseconds for whole processes: on a small input, on a
// base one, and with ten times as much of one thing.
func (b *bench) scaleSuite() error {
	commands := scaleCommands()
	header, lines := "milliseconds", make([]string, len(commands))
	for _, s := range sizes() {
		if !b.wants(s.name) {
			continue
		}
		if err := b.writeInputs(s); err != nil {
			return err
		}
		header += "\t" + s.name
		for i, command := range commands {
			took, err := medianTime(2*b.seeds-1, func() error { return b.runInScratch(strings.Fields(command[1])...) })
			if err != nil {
				return err
			}
			lines[i] += fmt.Sprintf("\t%d", took.Milliseconds())
		}
	}
	b.row("%s", header)
	for i, command := range commands {
		b.row("%s%s", command[0], lines[i])
	}
	return nil
}

// runInScratch takes a failed check or a difference, status 1, for success.
func (b *bench) runInScratch(args ...string) error {
	cmd := b.command(args...)
	cmd.Dir, cmd.Stdin = b.dir, strings.NewReader(strings.Repeat("unknown\n", 1000))
	_, err := output(cmd)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && failed.ExitCode() == 1 {
		return nil
	}
	return err
}
