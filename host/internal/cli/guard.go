package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/safefile"
)

// The flags that name files, in whichever command has them.
var (
	tableFlags  = []string{"data", "test", "reference"}
	inputFlags  = []string{"rules", "prior", "shadow", "token-file", "tls-cert", "tls-key"}
	outputFlags = []string{"out", "cases", "report"}
)

// guard runs before every command. It refuses a command line that would lose
// a value or destroy an input.
func guard(cmd *cobra.Command, args []string) error {
	if cmd.DisableFlagParsing {
		return nil // a request for completions
	}
	if err := refuseRepeatedFlags(cmd, os.Args[1:]); err != nil {
		return err
	}
	inputs := inputFiles(cmd, args)
	if first := slices.Index(inputs, standardStream); first >= 0 && slices.Contains(inputs[first+1:], standardStream) {
		return errors.New("only one thing can come from stdin, so two inputs cannot both be stdin; give one as a file")
	}
	outputs := flagValues(cmd, outputFlags...)
	if cmd.Name() == "generate" {
		return safefile.Distinct(standardStream, inputs...) // the rest have names that only Generate works out
	}
	if flagValues(cmd, "out") == nil {
		outputs = append(outputs, standardStream)
	}
	return cmp.Or(safefile.Guard(inputs, outputs), safefile.Distinct(standardStream, inputs...))
}

// inputFiles lists every file that a command reads.
func inputFiles(cmd *cobra.Command, args []string) []string {
	files := flagValues(cmd, inputFlags...)
	for _, location := range flagValues(cmd, tableFlags...) {
		files = append(files, input.Files(location)...)
	}
	if cmd.Name() == "diff" {
		files = append(files, args...)
	}
	return files
}

func flagValues(cmd *cobra.Command, names ...string) (values []string) {
	for _, name := range names {
		if flag := cmd.Flag(name); flag != nil && flag.Value.String() != "" {
			values = append(values, flag.Value.String())
		}
	}
	return values
}

// refuseRepeatedFlags refuses a second value that would silently replace the first.
func refuseRepeatedFlags(cmd *cobra.Command, commandLine []string) error {
	flags, seen := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError), map[string]bool{}
	flags.AddFlagSet(cmd.Flags())
	var repeated error
	err := flags.ParseAll(commandLine, func(flag *pflag.Flag, _ string) error {
		_, isList := flag.Value.(pflag.SliceValue)
		takesOne := !isList && flag.NoOptDefVal == "" && !strings.Contains(flag.Usage, "repeatable")
		if takesOne && seen[flag.Name] {
			repeated = fmt.Errorf("--%s takes one value, and was given twice", flag.Name)
		}
		seen[flag.Name] = true
		return nil
	})
	return cmp.Or(err, repeated)
}
