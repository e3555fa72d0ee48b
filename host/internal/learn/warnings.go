package learn

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
)

// listWarnings says what a reader of the figures could otherwise miss.
func (l *learner) listWarnings(o *Outcome) (notices []string) {
	var undecided []string
	for _, class := range o.Counted.Classes {
		if class.Decided == 0 && class.Rows > 0 {
			undecided = append(undecided, strconv.Quote(class.Class))
		}
	}
	if flagged, over := o.overRate(o.Counted); over {
		notices = append(notices, fmt.Sprintf("the rules keep to %s on the rows that they were learned from, but flag %.3g%% of the whole table", setting.MaxRate, 100*flagged))
	}
	for _, constraint := range o.contradictedConstraints {
		notices = append(notices, "the data contradicts "+constraint+": that class becomes less common as the column rises, which the rules may not follow")
	}
	if l.prior.locksLearnedRules && o.Validation != nil {
		notices = append(notices, "the prior locks rules that were learned from another table; if it shares rows with this one, the validated figures are too high")
	}
	if len(undecided) > 0 && len(o.Rules.Rules) > 0 {
		notices = append(notices, "no rule predicts "+strings.Join(undecided, ", ")+"; "+setting.ClassWeight+" makes a class count for more")
	}
	return notices
}

func (o *Outcome) overRate(s *scoring.Score) (flagged float64, over bool) {
	positive, _ := s.Class(s.Positive)
	return positive.DecidedShare, o.Goal.MaxRate > 0 && positive.DecidedShare > o.Goal.MaxRate
}

// Verdicts are sentences on where the validated figures fall short of the aim.
func (o *Outcome) Verdicts() (verdicts []string) {
	if len(o.Rules.Rules) == 0 && o.contradictedConstraints != nil {
		return []string{"No rule was found under " + strings.Join(o.contradictedConstraints, " and ") + ", which the data contradicts."}
	}
	if len(o.Rules.Rules) == 0 {
		return []string{"Nothing beats the commonest class: no rule was worth its conditions."}
	}
	if o.Validation == nil {
		return nil
	}
	switch baseline, beaten, clearly := o.againstBaseline(); {
	case !beaten:
		verdicts = append(verdicts, "Nothing beats "+baseline+": these rules did no better on rows that they had not seen.")
	case !clearly:
		verdicts = append(verdicts, "Nothing clearly beats "+baseline+": the lead of these rules could be chance.")
	}
	if flagged, over := o.overRate(o.Validation.Score); over {
		verdicts = append(verdicts, fmt.Sprintf("%s was exceeded: the rules flagged %s of the rows that they had not seen.",
			setting.With(setting.MaxRate, fmt.Sprintf("%.6g%%", 100*o.Goal.MaxRate)), figure.Percent(flagged)))
	}
	return verdicts
}

// againstBaseline compares the validated figures with what the aim in force
// gets from no rules. A lead is clear if its whole interval is above that.
func (o *Outcome) againstBaseline() (baseline string, beaten, clearly bool) {
	v := o.Validation
	if o.Goal.MaximizeF1 || o.Goal.MaxRate > 0 {
		positive, _ := v.Class(v.Positive)
		baseline = "picking rows as " + phrase.Printable(v.Positive) + " at random"
		return baseline, positive.Precision > positive.Share, positive.Decided > 0 && positive.PrecisionInterval[0] > positive.Share
	}
	if o.Rules.Target.Score != "" && o.Goal.ClassWeights == nil && v.Ranking != nil {
		return "ranking the rows at random", v.AUC > 0.5, v.AUCInterval[0] > 0.5
	}
	baseline = "the commonest class"
	if o.Goal.ClassWeights != nil {
		baseline = "one decision for every row, at these costs"
	}
	accuracy, interval, constant := v.WeightedAccuracy(o.Goal.ClassWeights)
	return baseline, accuracy > constant, interval[0] > constant
}
