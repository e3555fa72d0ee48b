// Command bench measures the real nrhost binary beside other learners. Run it
// from the repository's root; docs/performance.md has the commands.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

const usage = `usage: go run ./bench SUITE [flags] [-- flags for nrhost generate]

Suites:
  tables   accuracy and size on five folds of each CSV file in -tables
  agrawal  Agrawal's functions, from 1,000 noisy rows
  exact    the paper's method, on those and on four tables
  risk     AUC and size of points, on the same folds
  noise    how many tables of pure noise get a rule
  rare     planted fraud among 200,000 payments
  formulas planted ratios and spans, and tables that need no formula
  prior    what an expert's rules add to 150 rows
  validation  how often the validated interval holds on tables of dependent rows; 100 tables for each of -seeds
  speed    the time of generate, from small tables to 10,000,000 rows
  scale    every command, format and exporter, and again at ten times the size

Flags:
`

// A bench holds the settings and the scratch folder of one run.
type bench struct {
	tables     string
	only       string
	peers      string
	baseline   string
	seeds      int
	firstTable int
	flags      []string // for generate
	dir        string
	out        *tabwriter.Writer
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run(args []string, out io.Writer) (err error) {
	b := &bench{out: tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&b.tables, "tables", "", "CSV files with the class in the last column, or `folders` of them, separated by commas")
	flags.StringVar(&b.only, "only", "", "only the cases with these `names`, separated by commas")
	flags.StringVar(&b.peers, "peers", "", "also run these `learners`: nonetwork, c50, ripper, lightgbm; for risk: nonetwork, optbinning, lightgbm, list, monotone, auto")
	flags.StringVar(&b.baseline, "baseline", "", "also run this other nrhost `program`, such as the last release")
	flags.IntVar(&b.seeds, "seeds", 3, "average over seeds 1 to this `number`")
	flags.IntVar(&b.firstTable, "first-table", 1, "for validation: the `seed` of the first generated table")
	suites := map[string]func() error{
		"tables": b.tablesSuite, "agrawal": b.agrawalSuite, "exact": b.exactSuite,
		"rare": b.rareSuite, "prior": b.priorSuite, "speed": b.speedSuite, "scale": b.scaleSuite,
		"risk": b.riskSuite, "noise": b.noiseSuite, "formulas": b.formulasSuite, "validation": b.runValidationSuite,
	}
	if len(args) == 0 || suites[args[0]] == nil {
		fmt.Fprint(os.Stderr, usage)
		flags.PrintDefaults()
		return errors.New("name a suite")
	}
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	b.flags = flags.Args()
	if b.dir, err = os.MkdirTemp("", "nrhost-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	const module = "github.com/neurorule/nrhost/"
	if _, err := output(exec.Command("go", "build", "-o", b.dir, module+"host/nrhost", module+"bench/nrhost-plugin-nonetwork")); err != nil {
		return err
	}
	return errors.Join(suites[args[0]](), b.out.Flush())
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) wants(name string) bool {
	return b.only == "" || strings.Contains(","+b.only+",", ","+name+",")
}

func (b *bench) row(format string, args ...any) { fmt.Fprintf(b.out, format+"\n", args...) }

// output runs a command, and puts its stderr in any error.
func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, failed.Stderr)
	}
	return out, err
}
