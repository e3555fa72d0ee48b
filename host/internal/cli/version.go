package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host"
	"github.com/neurorule/nrhost/ruleset"
)

func newVersion() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version of nrhost and of its rule file format",
		Example: "  nrhost version\n  nrhost version --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			if asJSON {
				return printJSON(cmd.OutOrStdout(), map[string]any{
					"version": host.Version, "rule_format": ruleset.NewestFormat, "go": runtime.Version(), "platform": platform,
				})
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "nrhost %s (rule format %d, %s, %s)\n",
				host.Version, ruleset.NewestFormat, runtime.Version(), platform)
			return err
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}
