package neurorule

import (
	"context"
	"slices"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/prune"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/refine"
)

const (
	rareShare = 0.1    // a class with less of the rows is drawn more often in training
	clearGain = 30     // in summed error on unseen rows; a column with less is doubtful
	fewRows   = 10_000 // up to so many, the network is checked before it is trusted
)

// A trained holds the pruned network, and how it came about.
type trained struct {
	*prune.Pruned
	before network.Size
	setup  *training

	// For refinement: see refine.Problem.
	teacher  refine.Teacher
	doubtful []bool
}

// trainAndPrune is the first half of the default pipeline.
func (j *job) trainAndPrune(ctx context.Context) *trained {
	var n *network.Network
	setup := j.newTraining(rareShare)
	t := &trained{setup: setup}
	j.stage(ctx, "train", 0.05, 0.3, func(ctx context.Context) {
		setup.choosePenalty(ctx)
		n = setup.newNetwork(setup.data, j.random)
		t.before = n.Size()
		n.Train(ctx, setup.data, setup.penalty, schedule(setup.data.Weight, 1), j.random)
	})
	j.stage(ctx, "prune", 0.3, 0.45, func(ctx context.Context) {
		retrain := schedule(setup.data.Weight, 0.1)
		retrain.Rate *= 0.3
		t.Pruned = prune.Halve(ctx, n, setup.data, prune.Settings{Penalty: setup.penalty, Retrain: retrain, UnseenGain: setup.unseenGain}, j.random)
	})
	return t
}

// extractRefined is the default pipeline: train, prune, then refine the
// network's candidate rules into a short list.
func (j *job) extractRefined(ctx context.Context) {
	n := j.trainAndPrune(ctx)
	if len(n.Linked()) == 0 && j.Goal.Prior == nil {
		j.withoutNetwork(ctx)
		j.describeNetwork(n.before, n.Pruned, n.Predictor().Classes)
		return
	}
	unpruned := *j
	kept := j.keepColumns(n.Network)
	t := newTeacher(n.Network, n.setup.classWeights)
	if len(n.Linked()) > 0 { // an empty network would only dilute the labels
		n.teacher = t
	}
	for _, c := range kept {
		n.doubtful = append(n.doubtful, n.setup.checked && n.setup.unseenGain[c] < clearGain)
	}
	classWeights := j.refine(ctx, n).ClassWeights
	if better, wins := unpruned.challenge(ctx, j.result.Rules, classWeights); wins {
		j.result.Rules.Rules, j.result.Rules.Default.Then = better.Rules, j.Target.Classes[better.Default]
		j.result.Notices = append(j.result.Notices, "these rules come from the labels alone, and beat the network's on rows that they were not learned from")
	}
	j.describeNetwork(n.before, n.Pruned, func(rows encode.Rows) []int32 { return t.classify(rows, classWeights) })
}

// keepColumns narrows the job and the network to the columns that the network
// still reads, those that the prior tests and the user's formulas, and returns those.
func (j *job) keepColumns(n *network.Network) (kept []int) {
	kept = n.Linked()
	for _, prior := range j.priors() {
		for _, c := range prior.Conditions {
			kept = append(kept, c.Column)
		}
	}
	for c, column := range j.columns {
		given := column.Feature < j.given && j.Features[column.Feature].Formula != nil
		// A formula must compete with plain tests of its operands.
		operand := slices.ContainsFunc(kept, func(formula int) bool { return j.feeds(c, formula) })
		if given || operand {
			kept = append(kept, c)
		}
	}
	if len(kept) == 0 {
		kept = []int{0}
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	n.KeepColumns(kept)
	j.columns, j.rows = n.Columns, j.rows.KeepColumns(kept)
	return kept
}

// feeds reports whether one column is an operand of another.
func (j *job) feeds(operand, formula int) bool {
	return j.columns[formula].Size > 0 && slices.Contains(j.Features[j.columns[formula].Feature].Operands(), j.columns[operand].Feature)
}

// problem is the job as refinement sees it now, with no report of progress. The
// network is nil if there is none.
func (j *job) problem(n *trained) *refine.Problem {
	p := &refine.Problem{
		Target: j.Target, Examples: j.examples, Columns: j.columns, Rows: j.rows, Priors: j.priors(), Goal: j.Goal,
		Progress: func(float64) {},
	}
	if n != nil {
		p.Teacher, p.Doubtful = n.teacher, n.doubtful
	}
	return p
}

// refine searches for rules, and puts them in the result. The network is nil
// if there is none.
func (j *job) refine(ctx context.Context, n *trained) (found refine.Result) {
	const from = 0.45
	j.stage(ctx, "refine", from, 1, func(ctx context.Context) {
		var trial *refine.Trial
		if j.Goal.Formulas && ctx.Err() == nil {
			trial = j.chooseFormulas(ctx, n)
		}
		problem := j.problem(n)
		problem.Trial = trial
		problem.Progress = func(done float64) { j.progress(plugins.Progress{Stage: "refine", Done: from + (1-from)*done}) }
		found = refine.Refine(ctx, problem, j.random)
	})
	j.result.Rules.Rules, j.result.Rules.Default.Then = found.Rules, j.Target.Classes[found.Default]
	return found
}
