package points

import (
	"cmp"
	"math"

	"github.com/neurorule/nrhost/internal/calibration"
	"github.com/neurorule/nrhost/plugins"
)

func (s *search) getPointsToDoubleOdds() float64 {
	return cmp.Or(s.Goal.PointsToDoubleOdds, plugins.DefaultPointsToDoubleOdds)
}

func (s *search) pointsPerLogit() float64 { return s.getPointsToDoubleOdds() / math.Ln2 }

// calibrate returns the model with weights that are whole points, none of them 0, and
// whose log odds fit the labels. The penalty and the teacher leave a model's weights too small.
func (s *search) calibrate(m *model) *model {
	scale := s.chooseScale(m)
	whole := &model{intercept: m.intercept}
	for i, it := range m.items {
		if points := math.Round(scale * m.weights[i] * s.pointsPerLogit()); points != 0 {
			whole.items, whole.weights = append(whole.items, it), append(whole.weights, points/s.pointsPerLogit())
		}
	}
	whole.intercept += calibration.FitIntercept(s.listLevels(whole))
	return whole
}

// chooseScale returns the calibration slope on the training rows, shrunk for its optimism by
// van Houwelingen's factor (χ² - df) / χ². An item that was searched for spends several degrees of freedom.
func (s *search) chooseScale(m *model) float64 {
	const freedomPerItem = 3
	labelled := s.onLabels()
	chiSquared := 2 * (labelled.emptyModel().loss - labelled.evaluate(m.only(m.items)).loss)
	freedom := freedomPerItem * float64(len(m.items))
	if chiSquared <= freedom {
		return 1
	}
	return max(1, calibration.Fit(s.listLevels(m)).Slope*(chiSquared-freedom)/chiSquared)
}

// listLevels returns each row with the model's log odds as its score.
func (s *search) listLevels(m *model) []calibration.Level {
	levels := make([]calibration.Level, len(s.labels))
	for row, logit := range s.logitsOf(m) {
		weight := s.Examples.Weights[row]
		levels[row] = calibration.Level{Score: logit, Positives: weight * s.labels[row], Negatives: weight * (1 - s.labels[row])}
	}
	return levels
}
