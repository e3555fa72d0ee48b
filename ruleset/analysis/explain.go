package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/neurorule/nrhost/ruleset"
)

// explainLimit is the work limit for one record, which a service may be waiting on.
const explainLimit = DefaultLimit / 20

// An Explainer says why a rule set decides as it does. It is safe to share.
type Explainer struct {
	rules     *ruleset.RuleSet
	prepared  func() *prepared
	reasoners sync.Pool
}

// NewExplainer does no work until it is asked. The rules must not change afterwards.
func NewExplainer(rules *ruleset.RuleSet) *Explainer {
	e := &Explainer{rules: rules, prepared: sync.OnceValue(func() *prepared { return prepare(rules) })}
	e.reasoners.New = func() any { return e.NewReasoner() }
	return e
}

// An Explanation is the account of one decision.
type Explanation struct {
	Decision   string           `json:"decision"`
	Rule       string           `json:"rule"`
	Confidence *float64         `json:"confidence"`       // nil for a rule without counts
	Counts     map[string]int64 `json:"counts,omitempty"` // the rule's track record, by class

	// For rules with a score: that, and the probability of the positive class.
	Probability *float64 `json:"probability,omitempty"`
	Score       *float64 `json:"score,omitempty"`

	// For a score of points: the terms whose sum it is.
	Base          *int           `json:"base,omitempty"`
	Contributions []Contribution `json:"contributions,omitzero"`

	// ReasonCodes is nil unless the rules have a score of points or a `reason_code`.
	ReasonCodes []string `json:"reason_codes,omitzero"`

	// Reasons are as [Explainer.Reasons] gives them. WhyNot has the failed tests
	// of the nearest rules for another class.
	Reasons []string `json:"reasons"`
	WhyNot  []string `json:"why_not,omitempty"`

	// Changes holds the smallest change that leads to each other class,
	// smallest first: the fewest columns, then the least distance. New values
	// are known, in range, on a step and among the declared categories. A class
	// that is absent cannot be reached so, unless it is listed as Undecided.
	Changes   []Change `json:"changes"`
	Undecided []string `json:"undecided,omitempty"`

	// IfKnown is the smallest change that only fills in missing values and alters the decision, if there is one.
	IfKnown *Change `json:"if_known,omitempty"`
}

// Explain accounts for the decision on a record. Its changes leave alone the
// inputs whose indexes are in fixed.
func (e *Explainer) Explain(record ruleset.Record, fixed []int) *Explanation {
	return e.ExplainWithin(context.Background(), explainLimit, record, fixed)
}

// ExplainWithin is [Explainer.Explain] with a work limit of the caller's.
func (e *Explainer) ExplainWithin(ctx context.Context, limit int64, record ruleset.Record, fixed []int) *Explanation {
	record = e.rules.Derive(record)
	position := e.rules.Match(record)
	rule := e.rules.Rule(position)
	x := &Explanation{Decision: rule.Then, Rule: rule.ID, Changes: []Change{}}
	e.addReasons(x, record)
	if confidence, ok := e.rules.Confidence(rule); ok {
		x.Confidence, x.Counts = &confidence, map[string]int64{}
		for i, class := range e.rules.Target.Classes {
			x.Counts[class] = rule.Counts[i]
		}
	}
	x.Score = scoreOf(e.rules, record)
	if probability, ok := e.rules.ProbabilityAt(position, *cmp.Or(x.Score, new(math.NaN()))); ok && e.rules.Target.Score != "" {
		x.Probability = &probability
	}
	sp := e.prepared().space
	if sp == nil {
		x.Undecided = slices.DeleteFunc(slices.Clone(e.rules.Target.Classes), func(class string) bool { return class == rule.Then })
		return x
	}
	x.WhyNot = e.prepared().nearMisses(record, position)
	smallest, open := changes(sp.Solver(ctx, limit), record, fixed, rule.Then)
	x.Changes, x.Undecided = append(x.Changes, smallest...), open
	used := e.prepared().used
	if present := slices.DeleteFunc(slices.Clone(used), func(input int) bool { return !record[input].Present }); len(present) < len(used) {
		if filled, _ := changes(sp.Solver(ctx, limit), record, present, rule.Then); filled != nil {
			x.IfKnown = &filled[0]
		}
	}
	return x
}

// addReasons sets the reasons, their codes and the contributions.
func (e *Explainer) addReasons(x *Explanation, record ruleset.Record) {
	r := e.reasoners.Get().(*Reasoner)
	defer e.reasoners.Put(r)
	x.Reasons = r.Reasons(record)
	if r.hasCodes {
		x.ReasonCodes = append([]string{}, r.codes...)
	}
	if r.attribution != nil {
		x.Base, x.Contributions = new(r.attribution.Base), r.listContributions()
	}
}

// AppendReasonCodes appends the up to four distinct codes of the reasons for an adverse decision,
// which is one for the positive class. The code of a feature without a `reason_code` is its name.
func (e *Explainer) AppendReasonCodes(codes []string, record ruleset.Record) []string {
	r := e.reasoners.Get().(*Reasoner)
	defer e.reasoners.Put(r)
	r.setInputs(record)
	r.derive()
	r.rankReasons(r.match())
	return append(codes, r.codes...)
}

// Reasons returns the deciding rule's own `reason`, if it has one, and then
// conditions that are true of the record, one for each of as few features as a
// small work limit can find. Every record that meets them all gets its class.
// For a record that a score of points decides, they are instead the up to four columns
// whose points are furthest from their best regular range or, for a decision
// that is not adverse, from their worst.
func (e *Explainer) Reasons(record ruleset.Record) []string {
	r := e.reasoners.Get().(*Reasoner)
	defer e.reasoners.Put(r)
	return r.Reasons(record)
}

// ReasonsGiven is [Explainer.Reasons] for answers, by feature, that make the
// decision certain. It speaks of no other column.
func (e *Explainer) ReasonsGiven(answers map[int]ruleset.Value) []string {
	r := e.NewReasoner()
	var given []int
	for _, feature := range r.used {
		v, ok := answers[feature]
		r.set(feature, v)
		if ok {
			given = append(given, feature)
		}
	}
	r.writeGiven(given)
	return r.take()
}
