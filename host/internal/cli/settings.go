package cli

import (
	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/internal/setting"
)

// addSetting adds a flag whose value is written as a rule file records it.
func addSetting(cmd *cobra.Command, o *app.GenerateOptions, mark, usage string, choices ...string) {
	cmd.Flags().Func(setting.Name(mark), usage, func(text string) error { return o.Set(mark, text) })
	offerValues(cmd, setting.Name(mark), choices...)
}

// addAimFlags adds the flags that choose an objective.
func addAimFlags(cmd *cobra.Command, o *app.GenerateOptions, defaultAim string) {
	addSetting(cmd, o, setting.Aim, "`what` the rules should be good at: auto, accuracy or f1 (default "+defaultAim+")", "auto", "accuracy", "f1")
	cmd.Flags().StringVar(&o.Positive, "positive", "", "the `class` that precision, recall and --max-rate speak of")
	addSetting(cmd, o, setting.ClassWeight, "what a missed row of a class costs, as `CLASS=W` (repeatable; the others cost 1)")
	addSetting(cmd, o, setting.MaxRate, "flag at most this `share` of rows as positive, and catch the most within it")
}

// addWeightTypeFlag is for the commands that measure a rule file.
func addWeightTypeFlag(cmd *cobra.Command, o *app.GenerateOptions) {
	addSetting(cmd, o, setting.WeightType, "`what` a weight is: counts (of rows) or relative (default the rule file's, or relative)", "counts", "relative")
}
