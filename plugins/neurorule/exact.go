package neurorule

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/extract"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/prune"
	"github.com/neurorule/nrhost/ruleset"
)

const (
	exactDraws      = 5000 // L-BFGS sees no more, so that pruning stays quick
	exactIterations = 200
)

// extractExact is the paper's pipeline: train, prune by the η conditions, and
// extract rules that are the pruned network's own.
func (j *job) extractExact(ctx context.Context, o exactOptions) (err error) {
	setup := j.newTraining(0)
	data := setup.data.Sample(exactDraws)
	var n *network.Network
	var before network.Size
	var pruned *prune.Pruned
	j.stage(ctx, "train", 0.05, 0.3, func(ctx context.Context) {
		n = network.New(j.columns, j.examples.Classes, o.hidden, data, j.random)
		before = n.Size()
		o.train(ctx, n, data, j.random)
	})
	j.stage(ctx, "prune", 0.3, 0.7, func(ctx context.Context) { pruned = prune.ByEta(ctx, n, data, o.eta) })
	j.stage(ctx, "extract", 0.7, 1, func(ctx context.Context) { err = j.extractRX(ctx, pruned.Network, o) })

	option := func(name string) string { return setting.With(setting.Set, name) }
	advice := fmt.Sprintf("; try a lower %s, a higher %s, fewer %s or %s, or leave out %s",
		option("floor"), option("epsilon1"), option("hidden"), option("cuts"), setting.Exact)
	rules := j.result.Rules
	switch {
	case errors.Is(err, extract.ErrTooMany):
		return plugins.Refuse("the exact rules of the pruned network (%d links, right on %.1f%% of its rows) would pass the limit of %d rules (%s)%s",
			pruned.Size().Links, 100*pruned.Course[len(pruned.Course)-1].Accuracy, o.limit, option("limit"), advice)
	case err != nil:
		return plugins.Refuse("the exact rules were not ready by the time limit%s", advice)
	case j.Goal.MaxRules > 0 && len(rules.Rules) > j.Goal.MaxRules || j.Goal.MaxConditions > 0 && rules.Conditions() > j.Goal.MaxConditions:
		return plugins.Refuse("the exact rules are %d, with %d conditions, and cannot be cut to a cap%s", len(rules.Rules), rules.Conditions(), advice)
	}
	predictor := pruned.Predictor()
	j.describeNetwork(before, pruned, predictor.Classes)
	return nil
}

// train runs Adam to find a basin, and L-BFGS to reach its bottom.
func (o exactOptions) train(ctx context.Context, n *network.Network, data *network.Data, random *rand.Rand) {
	n.Train(ctx, data, o.eta.Penalty, schedule(data.Weight, 6), random)
	n.Polish(ctx, data, o.eta.Penalty, exactIterations)
}

func (j *job) extractRX(ctx context.Context, n *network.Network, o exactOptions) error {
	if n.Classes > encode.MaxBins {
		return extract.ErrTooMany
	}
	model := func(mask [][]bool, rows encode.Rows, labels []int32, classes int) *network.Network {
		data := network.NewData(rows, labels, slices.Repeat([]float64{1}, len(labels)), j.random).Sample(exactDraws)
		sub := network.New(n.Columns, classes, o.hidden, data, j.random)
		for c, linked := range mask {
			for bin := range linked {
				if !linked[bin] {
					sub.Input[c][bin] = network.Vector{}
				}
			}
		}
		o.train(ctx, sub, data, j.random)
		eta := o.eta
		eta.Floor = 1
		return prune.ByEta(ctx, sub, data, eta).Network
	}
	rules, fallback, err := extract.RX{Limit: o.limit, FanIn: o.fanIn, Model: model}.Extract(ctx, n, j.rows)
	for _, rule := range rules {
		j.result.Rules.Rules = append(j.result.Rules.Rules, ruleset.Rule{When: rule.When, Then: j.Target.Classes[rule.Class]})
	}
	j.result.Rules.Default.Then = j.Target.Classes[fallback]
	return err
}
