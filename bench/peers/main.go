// Command peers times nrhost beside other engines, on the same rules and
// records and in one run, after checking that all give the same answers.
//
//	go run . library   Bind and Decide against expr, cel-go and grule
//	go run . serve     nrhost serve against OPA and a bare net/http handler
//	go run . predict   nrhost predict against DuckDB running the SQL export
//
// Each takes -help. It is a module of its own so that the peers stay out of
// nrhost's go.mod.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

// A benchmark declares its flags, and returns the function that runs it.
type benchmark func(*flag.FlagSet) func(*bench) error

var benchmarks = map[string]benchmark{"library": libraryBenchmark, "serve": serveBenchmark, "predict": predictBenchmark}

func run(args []string) error {
	if len(args) == 2 && args[0] == "bare" {
		return serveBare(args[1])
	}
	if len(args) == 0 || benchmarks[args[0]] == nil {
		return errors.New("usage: go run . library|serve|predict [-help]")
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	sizes := flags.String("rules", "10,200", "the `sizes` of the rule sets")
	kind := flags.String("kind", plainKind, "plain rules, rules on three formulas, or bands on 30 items of points: plain, formulas or points")
	rounds := flags.Int("rounds", 5, "timed turns for each contender; the median counts")
	seed := flags.Uint64("seed", 1, "seed of the rules and records")
	measure := benchmarks[args[0]](flags)
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if *kind != plainKind && *kind != formulasKind && *kind != pointsKind {
		return errors.New("-kind is plain, formulas or points")
	}
	dir, err := os.MkdirTemp("", "peers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for text := range strings.SplitSeq(*sizes, ",") {
		size, err := strconv.Atoi(text)
		if err != nil || size < 1 || *rounds < 1 {
			return errors.New("-rules and -rounds take numbers above 0")
		}
		b := &bench{dir: dir, rounds: *rounds, seed: *seed}
		if b.rules, err = newRules(*seed, *kind, size); err != nil {
			return err
		}
		b.describe()
		if err := measure(b); err != nil {
			return err
		}
	}
	return nil
}
