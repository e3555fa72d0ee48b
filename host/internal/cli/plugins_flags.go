package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/plugins"
)

func addPluginDirFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "plugin-dir", "", "a `folder` to search first for programs called nrhost-plugin-NAME")
	cobra.CheckErr(cmd.MarkFlagDirname("plugin-dir"))
}

// addSetFlag collects --set in options, for [app.ShareOptions].
func addSetFlag(cmd *cobra.Command, options *plugins.Values) {
	*options = plugins.Values{}
	cmd.Flags().Func("set", "an option of a plugin, as `name=value` (repeatable; \"nrhost plugins\" lists them)", func(setting string) error {
		name, value, found := strings.Cut(setting, "=")
		if !found || name == "" {
			return errors.New("write it as name=value")
		}
		(*options)[name] = value
		return nil
	})
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("set", cobra.NoFileCompletions))
}

// completePluginNames completes a flag with [host.FormatNames] or
// [host.ExtractorNames], also after a comma.
func completePluginNames(cmd *cobra.Command, flag string, names func(pluginDir string) []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		var completions []string
		for _, name := range names(cmd.Flag("plugin-dir").Value.String()) {
			completions = append(completions, earlier+name)
		}
		return completions, cobra.ShellCompDirectiveNoFileComp
	}))
}
