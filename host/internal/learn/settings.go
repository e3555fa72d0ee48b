package learn

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// Settings are what the user asks of the rules. Columns and classes go by name.
type Settings struct {
	Scheme        validation.Scheme
	Group         string // a column, validation.NoGroup, or empty to detect groups
	WeightType    validation.WeightType
	Seed          int64
	Detail        float64 // 0 means 1
	MaxRules      int     // 0 is no cap
	MaxConditions int

	Aim          Aim
	ClassWeights map[string]float64
	Positive     string
	MaxRate      float64

	Prior *ruleset.RuleSet
	Exact bool
	Cuts  map[string][]float64

	FormulasOff bool              // learn no formula
	Formulas    []string          // the user's own, each as NAME=FORMULA
	Points      bool              // learn a scorecard
	Monotone    map[string]string // by column, the class that a rise favours

	IsMonotoneAuto bool // the other numbers get the direction that the data shows
	Scale          Scale
}

// HasAim reports whether the settings choose an objective.
func (s *Settings) HasAim() bool { return s.Aim != AimAuto || s.MaxRate > 0 || len(s.ClassWeights) > 0 }

// CheckAim rejects an objective that is given twice, and a class weight that is out of range.
func (s *Settings) CheckAim() error {
	if s.Aim != AimAuto && (s.MaxRate > 0 || len(s.ClassWeights) > 0) {
		return fmt.Errorf("%s and %s each set an aim of their own; leave them out, or %s", setting.ClassWeight, setting.MaxRate, setting.Aim)
	}
	for _, class := range slices.Sorted(maps.Keys(s.ClassWeights)) {
		if weight := s.ClassWeights[class]; !(1e-6 <= weight && weight <= 1e6) {
			return fmt.Errorf(setting.ClassWeight+": the weight of %q is %v, and must be a positive number from 0.000001 to 1000000", class, weight)
		}
	}
	return nil
}

// ParseAim reads auto, accuracy or f1.
func ParseAim(text string) (Aim, error) {
	switch aim := Aim(text); aim {
	case "auto":
		return AimAuto, nil
	case AimAccuracy, AimF1:
		return aim, nil
	}
	return AimAuto, errors.New("write auto, accuracy or f1")
}
