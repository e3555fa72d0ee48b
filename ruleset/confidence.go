package ruleset

import "slices"

// smoothingRows is the total weight of the uniform prior, whatever the number of classes.
const smoothingRows = 2

// Probabilities returns each class's probability among the records that the
// rule decides, (count + 2/classes) / (total + 2), or nil for a rule without
// counts. Where row weights were recorded they stand in for the counts, so a
// row of weight 3 equals three rows. Weights that average under 1 are scaled
// up to 1, or the smoothing would drown them.
func (r *Rule) Probabilities() []float64 {
	if r.Counts == nil {
		return nil
	}
	mass := make([]float64, len(r.Counts))
	var rows, weight float64
	for class, count := range r.Counts {
		mass[class] = float64(count)
		if r.Weights != nil {
			mass[class] = r.Weights[class]
		}
		rows += float64(count)
		weight += mass[class]
	}
	scale := 1.0
	if 0 < weight && weight < rows {
		scale = rows / weight
	}
	for class := range mass {
		mass[class] = (mass[class]*scale + smoothingRows/float64(len(mass))) / (weight*scale + smoothingRows)
	}
	return mass
}

// Confidence returns the probability of the class that the rule decides, and
// false for a rule without counts.
func (rs *RuleSet) Confidence(r *Rule) (float64, bool) { return rs.probabilityOf(r.Then, r) }

// Probability returns the probability of the positive class by a rule's counts, and false
// for a rule without counts or a target without a positive class. See also [RuleSet.ProbabilityAt].
func (rs *RuleSet) Probability(r *Rule) (float64, bool) {
	return rs.probabilityOf(rs.Target.Positive, r)
}

func (rs *RuleSet) probabilityOf(class string, r *Rule) (float64, bool) {
	index := slices.Index(rs.Target.Classes, class)
	if index < 0 || r.Counts == nil {
		return 0, false
	}
	return r.Probabilities()[index], true
}
