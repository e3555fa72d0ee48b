package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/consult"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// CheckOptions are the settings of [Check].
type CheckOptions struct {
	Require   []string // policies, as [analysis.ParsePolicy] reads them
	Monotone  []string // each COLUMN=CLASS, to prove beside the file's own keys
	Strict    bool     // redundancy fails the check too
	WorkLimit int64
}

// The results of a check.
const (
	CheckPassed    = "passed"
	CheckFailed    = "failed"
	CheckUndecided = "undecided" // nothing failed, but the work limit left open something that could
	CheckInvalid   = "invalid"
)

// ReversedScore is the kind of finding for bands that contradict the target's score order.
const ReversedScore analysis.Kind = "reversed_score"

// A Checkup is the result of [Check].
type Checkup struct {
	Result   string                    `json:"result"`
	Problems []ruleset.Problem         `json:"problems"` // of an invalid file
	Findings []CheckFinding            `json:"findings"`
	Policies []CheckedPolicy           `json:"policies"`
	Monotone []*analysis.MonotoneProof `json:"monotone,omitempty"`

	// The rules of which the work limit left these questions open.
	MaybeDead      []string `json:"maybe_dead,omitempty"`
	MaybeRedundant []string `json:"maybe_redundant,omitempty"`
	MaybeDeadItems []string `json:"maybe_dead_items,omitempty"`
}

// NewCheckup returns the checkup of a file that has not been found valid.
func NewCheckup(problems ...ruleset.Problem) *Checkup {
	return &Checkup{Result: CheckInvalid, Problems: append([]ruleset.Problem{}, problems...), Findings: []CheckFinding{}, Policies: []CheckedPolicy{}}
}

// A CheckFinding is an [analysis.Finding] in words.
type CheckFinding struct {
	Kind    analysis.Kind `json:"kind"`
	Rule    string        `json:"rule,omitempty"` // empty for a finding on a policy or an item
	Item    string        `json:"item,omitempty"`
	Test    string        `json:"test,omitempty"` // as in `when`
	Earlier []string      `json:"earlier,omitempty"`
	Fault   bool          `json:"fault"` // it fails the check
	Message string        `json:"message"`
}

// A CheckedPolicy is a policy, as it was typed and in words, with its proof.
type CheckedPolicy struct {
	Policy   string   `json:"policy"`
	Where    []string `json:"where"`
	Requires string   `json:"requires"` // a class, or "not" and a class
	*analysis.Proof
}

// Check reviews the rules, and proves the policies and what is to be monotone. It
// fails for a broken one, a rule or item that cannot fire and an undeclared category.
func Check(ctx context.Context, rules *ruleset.RuleSet, o CheckOptions) (*Checkup, error) {
	c := NewCheckup()
	for _, text := range o.Require {
		if err := c.require(ctx, rules.Clone(), text, o.WorkLimit); err != nil {
			return nil, fmt.Errorf("the policy '%s': %w", phrase.Printable(text), err)
		}
	}
	claims, err := monotoneClaims(rules, o.Monotone)
	if err != nil {
		return nil, err
	}
	for _, claim := range claims {
		c.Monotone = append(c.Monotone, analysis.ProveMonotone(ctx, rules, claim.input, claim.class, o.WorkLimit))
	}
	review := analysis.Check(ctx, rules, o.WorkLimit)
	for _, f := range review.Findings {
		c.Findings = append(c.Findings, describeFinding(rules, f, o.Strict))
	}
	if err := scorecard.CheckOrder(rules); err != nil {
		c.Findings = append(c.Findings, CheckFinding{Kind: ReversedScore, Fault: true, Message: err.Error()})
	}
	c.MaybeDead = slices.DeleteFunc(review.MaybeDead, func(id string) bool { return id == ruleset.DefaultID })
	c.MaybeRedundant, c.MaybeDeadItems = review.MaybeRedundant, review.MaybeDeadItems

	has := func(verdict analysis.Verdict) bool {
		return slices.ContainsFunc(c.Policies, func(p CheckedPolicy) bool { return p.Verdict == verdict }) ||
			slices.ContainsFunc(c.Monotone, func(p *analysis.MonotoneProof) bool { return p.Verdict == verdict })
	}
	switch {
	case has(analysis.Broken) || slices.ContainsFunc(c.Findings, func(f CheckFinding) bool { return f.Fault }):
		c.Result = CheckFailed
	case has(analysis.Undecided) || len(c.MaybeDead)+len(c.MaybeDeadItems) > 0 || o.Strict && len(c.MaybeRedundant) > 0:
		c.Result = CheckUndecided
	default:
		c.Result = CheckPassed
	}
	return c, ctx.Err()
}

type monotoneClaim struct {
	input int
	class string
}

// monotoneClaims returns the file's own, and then those typed as COLUMN=CLASS.
func monotoneClaims(rules *ruleset.RuleSet, typed []string) ([]monotoneClaim, error) {
	var claims []monotoneClaim
	for i, f := range rules.Features {
		if f.Monotone != "" {
			claims = append(claims, monotoneClaim{i, f.Monotone})
		}
	}
	for _, text := range typed {
		input, class, err := consult.Assignment(rules, text)
		if err == nil {
			class, err = analysis.ParseClass(rules, class)
		}
		switch {
		case !strings.Contains(text, "="):
			err = errors.New("write it as COLUMN=CLASS, such as income=good")
		case err == nil && rules.Features[input].Type != ruleset.Number:
			err = fmt.Errorf("%s is a %s, and only a number can rise", phrase.Printable(rules.Features[input].Column), rules.Features[input].Type)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", setting.With(setting.Monotone, phrase.Printable(text)), err)
		}
		if claim := (monotoneClaim{input, class}); !slices.Contains(claims, claim) {
			claims = append(claims, claim)
		}
	}
	return claims, nil
}

func (c *Checkup) require(ctx context.Context, rules *ruleset.RuleSet, text string, limit int64) error {
	policy, err := analysis.ParsePolicy(rules, text)
	if err != nil {
		return err
	}
	checked := CheckedPolicy{Policy: text, Requires: policy.Class}
	if checked.Proof, err = analysis.Prove(ctx, rules, policy, limit); err != nil {
		return err
	}
	if policy.Not {
		checked.Requires = "not " + policy.Class
	}
	for _, t := range policy.When {
		checked.Where = append(checked.Where, rules.Words(t))
	}
	c.Policies = append(c.Policies, checked)
	for _, t := range checked.Undeclared {
		message := "the policy '" + phrase.Printable(text) + "' " + namesUndeclared(rules, t)
		c.Findings = append(c.Findings, CheckFinding{Kind: analysis.Undeclared, Test: rules.FormatTest(t), Fault: true, Message: message})
	}
	return nil
}

func describeFinding(rules *ruleset.RuleSet, f analysis.Finding, strict bool) CheckFinding {
	if f.Item != nil {
		return describeItemFinding(rules, f)
	}
	rule := rules.Rule(f.Position)
	d := CheckFinding{Kind: f.Kind, Rule: rule.ID, Earlier: f.Earlier, Fault: true}
	name := analysis.RuleWords(rule.ID)
	switch {
	case rule.ID == ruleset.DefaultID:
		d.Fault, d.Message = false, "the default never decides: every record matches a rule"
	case f.Kind == analysis.Contradictory:
		d.Message = name + " can never fire: no record passes all of its tests"
	case f.Kind == analysis.Dead:
		d.Message = name + " can never fire: every record that it matches goes to " + analysis.RuleWords(f.Earlier...) + " first"
	case f.Kind == analysis.Undeclared:
		d.Test, d.Message = rules.FormatTest(f.Test), name+" "+namesUndeclared(rules, f.Test)
	case f.Kind == analysis.RedundantRule:
		d.Fault, d.Message = strict, name+" is redundant: without it, its records would still be "+phrase.Printable(rule.Then)
	case f.Kind == analysis.RedundantTest:
		d.Fault, d.Test = strict, rules.FormatTest(f.Test)
		d.Message = name + " has a redundant test: no decision depends on its asking that " + rules.Words(f.Test)
	}
	return d
}

func describeItemFinding(rules *ruleset.RuleSet, f analysis.Finding) CheckFinding {
	name := "item " + phrase.Printable(f.Item.ID)
	d := CheckFinding{Kind: f.Kind, Item: f.Item.ID, Fault: true, Message: name + " can never fire: no record passes all of its tests"}
	if f.Kind == analysis.Undeclared {
		d.Test, d.Message = rules.FormatTest(f.Test), name+" "+namesUndeclared(rules, f.Test)
	}
	return d
}

func namesUndeclared(rules *ruleset.RuleSet, t ruleset.Test) string {
	f := &rules.Features[t.Feature]
	return fmt.Sprintf("names %q, which is not among the values of %s%s",
		t.Texts[0], phrase.Printable(f.Column), phrase.DidYouMean(t.Texts[0], f.Values))
}
