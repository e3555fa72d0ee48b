package rpc

import (
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc/internal/wire"
)

// maxHidden bounds what a host allocates on a plugin's word alone.
const maxHidden = 100_000

func encodeNetwork(n *plugins.Network) *wire.Network {
	if n == nil {
		return nil
	}
	return &wire.Network{
		LinksBefore:  int64(n.LinksBefore),
		HiddenBefore: int64(n.HiddenBefore),
		InputsBefore: int64(n.InputsBefore),
		Inputs:       n.Inputs,
		InputFeatures: each(n.InputFeatures, func(features []int) *wire.FeatureList {
			return &wire.FeatureList{Indexes: each(features, func(feature int) int64 { return int64(feature) })}
		}),
		Hidden: int64(n.Hidden),
		Links: each(n.Links, func(l plugins.Link) *wire.Link {
			return &wire.Link{Output: l.Output, From: int64(l.From), To: int64(l.To), Weight: l.Weight}
		}),
		Pruning: each(n.Pruning, func(s plugins.PruningStep) *wire.PruningStep {
			return &wire.PruningStep{Links: int64(s.Links), Accuracy: s.Accuracy}
		}),
		TrainClasses:   n.TrainClasses,
		HoldoutClasses: n.HoldoutClasses,
	}
}

func decodeNetwork(n *wire.Network) *plugins.Network {
	if n == nil {
		return nil
	}
	return &plugins.Network{
		LinksBefore:  int(n.LinksBefore),
		HiddenBefore: int(n.HiddenBefore),
		InputsBefore: int(n.InputsBefore),
		Inputs:       n.Inputs,
		InputFeatures: each(n.InputFeatures, func(features *wire.FeatureList) []int {
			return each(features.GetIndexes(), func(feature int64) int { return int(feature) })
		}),
		Hidden: int(n.Hidden),
		Links: each(n.Links, func(l *wire.Link) plugins.Link {
			return plugins.Link{Output: l.Output, From: int(l.From), To: int(l.To), Weight: l.Weight}
		}),
		Pruning: each(n.Pruning, func(s *wire.PruningStep) plugins.PruningStep {
			return plugins.PruningStep{Links: int(s.Links), Accuracy: s.Accuracy}
		}),
		TrainClasses:   n.TrainClasses,
		HoldoutClasses: n.HoldoutClasses,
	}
}

// checkNetwork's errors continue "a network with".
func checkNetwork(n *plugins.Network, task *plugins.Task) error {
	if min(n.LinksBefore, n.HiddenBefore, n.InputsBefore) < 0 || !within(n.Hidden, 0, maxHidden) {
		return fmt.Errorf("a negative size, or more than %d hidden units", maxHidden)
	}
	if len(n.InputFeatures) > 0 && len(n.InputFeatures) != len(n.Inputs) {
		return fmt.Errorf("%d feature lists for %d inputs", len(n.InputFeatures), len(n.Inputs))
	}
	for _, feature := range slices.Concat(n.InputFeatures...) {
		if !within(feature, 0, len(task.Features)-1) {
			return fmt.Errorf("an input from feature %d of %d", feature, len(task.Features))
		}
	}
	classes := len(task.Target.Classes)
	for _, link := range n.Links {
		from, to := len(n.Inputs), n.Hidden
		if link.Output {
			from, to = n.Hidden, classes
		}
		if !within(link.From, 0, from-1) || !within(link.To, 0, to-1) {
			return fmt.Errorf("a link from unit %d of %d to unit %d of %d", link.From, from, link.To, to)
		}
		if !within(link.Weight, -math.MaxFloat64, math.MaxFloat64) {
			return fmt.Errorf("a weight of %v", link.Weight)
		}
	}
	for _, step := range n.Pruning {
		if step.Links < 0 || !within(step.Accuracy, 0, 1) {
			return fmt.Errorf("a pruning step of %d links and an accuracy of %v", step.Links, step.Accuracy)
		}
	}
	if err := checkClasses(n.TrainClasses, task.Train.Rows, classes, "training"); err != nil {
		return err
	}
	heldOut := 0
	if task.Holdout != nil {
		heldOut = task.Holdout.Rows
	}
	return checkClasses(n.HoldoutClasses, heldOut, classes, "held-out")
}

func checkClasses(answers []int32, rows, classes int, kind string) error {
	if len(answers) != rows {
		return fmt.Errorf("%d answers for %d %s rows", len(answers), rows, kind)
	}
	for _, class := range answers {
		if !within(int(class), 0, classes-1) {
			return fmt.Errorf("class %d of %d for a %s row", class, classes, kind)
		}
	}
	return nil
}
