package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins"
)

func newPlugins() *cobra.Command {
	var pluginDir string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "plugins",
		Short: "List the extractors and exporters, with their options",
		Long: `List the extractors and exporters, with the options that --set gives them.

Besides the built-in ones, it starts every program called nrhost-plugin-NAME in
--plugin-dir or on PATH, to ask what it offers.`,
		Example: "  nrhost plugins\n  nrhost plugins --plugin-dir bin --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			catalog, err := host.ListPlugins(cmd.Context(), pluginDir)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), catalog)
			}
			defer printNotices(cmd, catalog.Problems)
			return printCatalog(cmd.OutOrStdout(), catalog)
		},
	}
	addPluginDirFlag(cmd, &pluginDir)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func printCatalog(w io.Writer, catalog *host.Catalog) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Extractors, for generate --extractor NAME")
	for _, found := range catalog.Extractors {
		printPlugin(table, found.Info, cmp.Or(found.Program, "built in"))
	}
	fmt.Fprintln(table, "\nExporters, for export --format NAME")
	for _, found := range catalog.Exporters {
		printPlugin(table, found.Info, found.Extension+", "+cmp.Or(found.Program, "built in"))
	}
	return table.Flush()
}

func printPlugin(w io.Writer, info plugins.Info, origin string) {
	title := strings.TrimSpace(info.Name + " " + phrase.Printable(info.Version))
	fmt.Fprintf(w, "\n  %s (%s)\n    %s\n", title, phrase.Printable(origin), phrase.Printable(info.Summary))
	for _, option := range info.Options {
		values := cmp.Or(strings.Join(option.Choices, "|"), strings.ToUpper(string(option.Type)))
		help := spellFlags(option.Help)
		if option.Default != "" {
			help += " (default " + option.Default + ")"
		}
		fmt.Fprintf(w, "    --set %s=%s\t%s\n", option.Name, phrase.Printable(values), phrase.Printable(help))
	}
}
