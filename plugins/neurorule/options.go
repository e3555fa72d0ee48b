package neurorule

import (
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/prune"
)

// The default pipeline chooses its own settings, so every option is for the exact one.
func options() []plugins.Option {
	option := func(name string, kind plugins.OptionType, value, help string) plugins.Option {
		return plugins.Option{Name: name, Type: kind, Default: value, Help: "with " + setting.Exact + ": " + help}
	}
	return []plugins.Option{
		option("hidden", plugins.Integer, "6", "the hidden units to start with, up to 16"),
		option("cuts", plugins.Integer, "8", "the cut points to find for a column that "+setting.Cuts+" does not name, up to 62"),
		option("epsilon1", plugins.Number, "1", "ε1, the penalty that drives small weights to zero"),
		option("epsilon2", plugins.Number, "0.00001", "ε2, the penalty on squared weights"),
		option("eta1", plugins.Number, "0.35", "η1, how far an output may be from its target on a right row"),
		option("eta2", plugins.Number, "0.1", "η2: links whose product is at most 4·η2 are cut"),
		option("floor", plugins.Number, "0", "the share of training rows that must stay right; 0 to suit the table's noise"),
		option("split", plugins.Integer, "12", "a hidden unit with more inputs is modelled by a network of its own"),
		option("limit", plugins.Integer, "100", "the most rules"),
	}
}

type exactOptions struct {
	hidden, cuts, fanIn, limit int
	eta                        prune.Eta
}

// readOptions refuses settings that are out of range, or that would do nothing.
func readOptions(task *plugins.Task) (exactOptions, error) {
	v, err := Extractor{}.Describe().Resolve(task.Options)
	if err != nil {
		return exactOptions{}, err
	}
	o := exactOptions{hidden: v.Int("hidden"), cuts: v.Int("cuts"), fanIn: v.Int("split"), limit: v.Int("limit"), eta: prune.Eta{
		Tolerance: v.Float("eta1"), Slack: v.Float("eta2"), Floor: v.Float("floor"),
		Penalty: network.Penalty{Bounded: v.Float("epsilon1"), Square: v.Float("epsilon2")},
	}}
	goal, eta := &task.Goal, &o.eta
	for _, option := range options() {
		if !goal.Exact && v[option.Name] != option.Default {
			return o, plugins.Refuse("the option %s works only with %s", option.Name, setting.Exact)
		}
	}
	const mostPenalty = 1000
	switch {
	case goal.Exact && (goal.Prior != nil || goal.MaxRate > 0 || goal.MaximizeF1 || goal.Detail != 0 && goal.Detail != 1):
		err = plugins.Refuse("%s has no refinement, so it cannot honour %s, %s or a prior's unlocked rules", setting.Exact, setting.Detail, setting.MaxRate)
	case goal.Exact && goal.Monotone != nil:
		err = plugins.Refuse("%s copies the network, so it cannot honour %s", setting.Exact, setting.Monotone)
	case o.hidden < 1 || o.hidden > network.Units:
		err = plugins.Refuse("hidden must be from 1 to %d", network.Units)
	case o.cuts < 1 || o.cuts > mostCuts:
		err = plugins.Refuse("cuts must be from 1 to %d", mostCuts)
	case o.fanIn < 1 || o.limit < 1 || o.limit > 1000:
		err = plugins.Refuse("split must be above 0, and limit from 1 to 1000")
	case eta.Tolerance <= 0 || eta.Slack <= 0 || eta.Tolerance+eta.Slack >= 0.5:
		err = plugins.Refuse("eta1 and eta2 must be above 0, and their sum under 0.5")
	case min(eta.Penalty.Bounded, eta.Penalty.Square) < 0 || max(eta.Penalty.Bounded, eta.Penalty.Square) > mostPenalty:
		err = plugins.Refuse("epsilon1 and epsilon2 must be from 0 to %d", mostPenalty)
	case eta.Floor < 0 || eta.Floor > 1:
		err = plugins.Refuse("floor is a share from 0 to 1")
	}
	return o, err
}
