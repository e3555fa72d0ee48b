package consult

import "github.com/neurorule/nrhost/ruleset/analysis"

// A Conclusion is how a consultation ended.
type Conclusion struct {
	Decision *string `json:"decision"` // nil if the user quit

	// Rules may each be the one that decides, all in the same way. Only when
	// there is just one is it the Rule, with a Confidence if it has counts.
	Rules      []string `json:"rules"`
	Rule       *string  `json:"rule"`
	Confidence *float64 `json:"confidence"`

	Reasons   []string         `json:"reasons"`
	Answers   analysis.Example `json:"answers"`
	Questions int              `json:"questions"`
}

func (s *session) conclude(step analysis.Step) *Conclusion {
	c := &Conclusion{Rules: []string{}, Reasons: []string{}, Answers: analysis.Example{}, Questions: len(s.asked)}
	for feature, v := range s.answers {
		c.Answers.Set(&s.rules.Features[feature], v)
	}
	if !step.Decided {
		return c
	}
	c.Decision = &step.Decision
	for _, position := range step.Rules {
		c.Rules = append(c.Rules, s.rules.Rule(position).ID)
	}
	if len(step.Rules) == 1 {
		rule := s.rules.Rule(step.Rules[0])
		c.Rule = &rule.ID
		if confidence, ok := s.rules.Confidence(rule); ok {
			c.Confidence = &confidence
		}
	}
	c.Reasons = analysis.NewExplainer(s.rules).ReasonsGiven(s.answers)
	return c
}
