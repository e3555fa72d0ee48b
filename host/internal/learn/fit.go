package learn

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A fit is what was learned from one part. Its rules start with the locked ones.
type fit struct {
	plugins.Result
	validation.Part
	open validation.Subset // the training rows that no locked rule decides

	decided scoring.Rows // all of the dataset's table, by the rules
}

// classesOf returns the index of the class that the rules give each of some rows.
func (f *fit) classesOf(rows []int) []int32 {
	classOf := getRuleClasses(f.Rules)
	classes := make([]int32, len(rows))
	for i, row := range rows {
		classes[i] = classOf[f.decided.Positions[row]]
	}
	return classes
}

// getRuleClasses returns the index of the class that each rule decides, the default last.
func getRuleClasses(rules *ruleset.RuleSet) []int32 {
	classes := make([]int32, len(rules.Rules)+1)
	for position := range classes {
		classes[position] = int32(slices.Index(rules.Target.Classes, rules.Rule(position).Then))
	}
	return classes
}

// fitParts learns rules for each part of a split, several at a time, within a
// share of the time that is left.
func (l *learner) fitParts(ctx context.Context, parts []validation.Part, timeFraction float64) ([]*fit, error) {
	deadline := l.limitTime(timeFraction).Deadline
	fits := make([]*fit, len(parts))
	slots := runtime.GOMAXPROCS(0) + 1
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(slots)
	var thousandths atomic.Int64
	for i, p := range parts {
		group.Go(func() (err error) {
			var reported int64
			waves := (len(parts)-1)/slots - i/slots + 1
			fits[i], err = l.fitPart(ctx, p, timeUntil(deadline)/time.Duration(waves), func(step plugins.Progress) {
				now := int64(1000 * step.Done)
				step.Done, reported = float64(thousandths.Add(now-reported))/float64(1000*len(parts)), now
				l.Progress(step)
			})
			return err
		})
	}
	return fits, group.Wait()
}

// timeUntil is 0 for no deadline.
func timeUntil(deadline time.Time) time.Duration {
	if deadline.IsZero() {
		return 0
	}
	return max(time.Until(deadline), time.Millisecond)
}

func (l *learner) fitPart(ctx context.Context, p validation.Part, limit time.Duration, progress func(plugins.Progress)) (*fit, error) {
	f := &fit{Part: p}
	goal, room, err := l.afterLocked(f)
	if err != nil {
		return nil, err
	}
	if goal.Monotone, err = l.chooseDirections(f.open); err != nil {
		return nil, err
	}
	rules := l.emptyRules()
	rules.Rules = slices.Clone(l.prior.locked.Rules)
	class, choice := l.bestClass(f)
	rules.Default.Then = class
	if choice && room {
		goal.TimeLimit = limit
		result, err := l.Extractor.Extract(ctx, l.task(f, goal), progress)
		if err != nil {
			return nil, err
		}
		if goal.Points && result.Rules.Target.Score == "" && len(result.Rules.Rules) > 0 {
			return nil, fmt.Errorf("the extractor %s returned rules without the points that were asked for", l.Extractor.Describe().Name)
		}
		if err := l.restoreCodes(result.Rules); err != nil {
			return nil, fmt.Errorf("the extractor %s returned a test on a value that the table lacks: %w", l.Extractor.Describe().Name, err)
		}
		f.Result = *result
		if rules, err = l.applyScale(ctx, l.adoptResult(rules, result.Rules)); err != nil {
			return nil, err
		}
	} else {
		rules = rules.Compact(0)
	}
	markMonotone(rules, goal.Monotone)
	if l.MaxRules > 0 && len(rules.Rules) > l.MaxRules || l.MaxConditions > 0 && rules.Conditions() > l.MaxConditions {
		return nil, fmt.Errorf("the extractor %s returned %d rules with %d conditions, which is more than was allowed",
			l.Extractor.Describe().Name, len(rules.Rules), rules.Conditions())
	}
	l.nameRules(rules)
	if err := analysis.RequireMonotone(ctx, rules); err != nil {
		return nil, fmt.Errorf("the rules of the extractor %s, with any locked ones, do not keep to %s: %w", l.Extractor.Describe().Name, setting.Monotone, err)
	}
	f.Rules = rules
	f.decided, err = decideTable(rules, l.Data.Table, l.Data.Labels)
	return f, err
}

func (l *learner) task(f *fit, goal plugins.Goal) *plugins.Task {
	task := &plugins.Task{
		Target: l.target, Features: l.offered, Goal: goal, Options: l.Options,
		Train: l.rows(f.open.Rows), Labels: table.Pick(l.Data.Labels, f.open.Rows), Weights: l.getTrainingWeights(f.open),
		Groups: table.Pick(l.structure.Groups, f.open.Rows),
	}
	if len(f.Test.Rows) > 0 {
		task.Holdout = l.rows(f.Test.Rows)
	}
	return task
}

// rows returns the given rows, which are in order, of the offered features.
func (l *learner) rows(rows []int) *table.Table {
	if len(rows) == l.offeredTable.Rows {
		return l.offeredTable
	}
	return l.offeredTable.Select(rows)
}

// bestClass returns the best class for all the open rows, and whether they
// hold more than one.
func (l *learner) bestClass(f *fit) (class string, choice bool) {
	rows := f.open
	if len(rows.Rows) == 0 {
		rows = f.Train
	}
	utility, _ := l.sumClassWeights(rows)
	present := 0
	for class := range utility {
		if utility[class] > 0 {
			present++
		}
		if l.goal.ClassWeights != nil {
			utility[class] *= l.goal.ClassWeights[class]
		}
		if l.MaxRate > 0 && l.target.Classes[class] == l.target.Positive {
			utility[class] = -1
		}
	}
	return l.target.Classes[slices.Index(utility, slices.Max(utility))], present > 1 && len(f.open.Rows) > 0
}

// nameRules keeps the ids that rules have from a prior, and numbers the rest
// past every id of the prior, so that an id never changes its meaning.
func (l *learner) nameRules(rules *ruleset.RuleSet) {
	taken, own := map[string]bool{}, map[string]bool{}
	for _, r := range l.prior.all.Rules {
		taken[r.ID] = true
	}
	for _, r := range rules.Rules {
		taken[r.ID] = true
	}
	next := 1
	for i := range rules.Rules {
		r := &rules.Rules[i]
		for ; r.ID == "" || own[r.ID]; next++ {
			if id := "r" + strconv.Itoa(next); !taken[id] {
				r.ID = id
			}
		}
		own[r.ID] = true
	}
}
