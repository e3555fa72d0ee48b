// Package cli is nrhost's command line, with a file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	exitDone        = 0
	exitCheckFailed = 1
	exitCannotRun   = 2
	exitInterrupted = 130
)

// errCheckFailed ends a command that has already printed the failed check or
// the difference that it found.
var errCheckFailed = errors.New("check failed")

// Main runs the command in os.Args and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	switch err := newRoot().ExecuteContext(ctx); {
	case err == nil:
		return exitDone
	case errors.Is(err, errCheckFailed):
		return exitCheckFailed
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "nrhost: interrupted")
		return exitInterrupted
	default:
		fmt.Fprintln(os.Stderr, "nrhost:", spellFlags(err.Error()))
		return exitCannotRun
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "nrhost",
		Short: "Learn readable if-then rules from a table, question them, and run them anywhere",
		Example: `  nrhost generate --data loans.csv
  nrhost predict --rules loans.rules.yaml --data applicants.csv
  nrhost export --rules loans.rules.yaml --format sql`,
		PersistentPreRunE: guard,
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nsee `%s --help`", err, cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	addGroup := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
		}
		root.AddCommand(commands...)
	}
	addGroup("Learn and apply rules:", newGenerate(), newPredict(), newScore())
	addGroup("Question them:", newShow(), newExplain(), newConsult(), newCheck(), newDiff(), newReport())
	addGroup("Run them elsewhere:", newExport(), newExpr(), newServe())
	root.AddCommand(newPlugins(), newVersion())
	return root
}
