package app

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/training/special"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
)

const (
	monotoneAuto          = "auto"
	maxBaseScore          = 100_000
	maxPointsToDoubleOdds = 10_000
)

// Set gives a setting, named by its mark, a value written as a rule file records it.
func (o *GenerateOptions) Set(mark, text string) (err error) {
	switch mark {
	case setting.Validate:
		o.Scheme, err = validation.ParseScheme(text)
	case setting.Weight:
		o.Weight = text
	case setting.WeightType:
		o.WeightType, err = validation.ParseWeightType(text)
	case setting.Group:
		o.Group = text
	case setting.Detail:
		o.Detail, err = strconv.ParseFloat(text, 64)
	case setting.MaxRules:
		o.MaxRules, err = strconv.Atoi(text)
	case setting.MaxConditions:
		o.MaxConditions, err = strconv.Atoi(text)
	case setting.Aim:
		o.Aim, err = learn.ParseAim(text)
	case setting.Positive:
		o.Positive = text
	case setting.MaxRate:
		o.MaxRate, err = validation.ParseFraction(text)
	case setting.ClassWeight:
		return o.addClassWeight(text)
	case setting.Cuts:
		return o.addCuts(text)
	case setting.Points:
		o.Points, err = strconv.ParseBool(text)
	case setting.Formulas:
		if text != "auto" && text != "off" {
			return errors.New("write auto or off")
		}
		o.FormulasOff = text == "off"
	case setting.Formula:
		if formulaName(text) == "" {
			return errors.New("write it as NAME=FORMULA, such as 'ltv=amount / price'")
		}
		o.Formulas = append(o.Formulas, text)
	case setting.Monotone:
		if text == monotoneAuto {
			o.IsMonotoneAuto = true
		} else if _, _, ok := cutLast(text); ok {
			o.monotone = append(o.monotone, text)
		} else {
			return errors.New("write auto, or COLUMN=CLASS")
		}
	case setting.Special:
		return o.addSpecialValues(text)
	case setting.BaseScore:
		o.Points, o.BaseScore = true, new(0.0)
		*o.BaseScore, err = ParseNumberWithin(text, -maxBaseScore, maxBaseScore)
	case setting.BaseOdds:
		o.Points = true
		o.BaseOdds, err = ParseNumberWithin(text, 1e-6, 1e6)
	case setting.PDO:
		o.Points = true
		o.PointsToDoubleOdds, err = ParseNumberWithin(text, 1, maxPointsToDoubleOdds)
	default:
		return errors.ErrUnsupported
	}
	return err
}

// ParseNumberWithin reads a number from low to high.
func ParseNumberWithin(text string, low, high float64) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(low <= x && x <= high) {
		return 0, fmt.Errorf("write a number from %s to %s", phrase.Number(low), phrase.Number(high))
	}
	return x, nil
}

func (o *GenerateOptions) addSpecialValues(list string) error {
	for _, text := range splitList(list) {
		declaration, err := special.ParseDeclaration(text)
		if err != nil {
			return err
		}
		o.Special = append(o.Special, declaration)
	}
	return nil
}

// cutLast splits at the last equals sign, since a name may hold one (<=50K).
func cutLast(text string) (name, value string, ok bool) {
	at := strings.LastIndex(text, "=")
	return text[:max(at, 0)], text[at+1:], at > 0
}

// cutClass splits COLUMN=CLASS where a class follows, since either may hold an equals sign.
func cutClass(text string, classes []string) (column, class string) {
	for at := range len(text) {
		if text[at] == '=' && slices.Contains(classes, text[at+1:]) {
			return text[:at], text[at+1:]
		}
	}
	column, class, _ = cutLast(text)
	return column, class
}

// formulaName is empty unless the text is NAME=FORMULA.
func formulaName(text string) string {
	if name, _, found := strings.Cut(text, "="); found {
		return strings.TrimSpace(name)
	}
	return ""
}

// readMonotone fills in Monotone, once the classes are known.
func (o *GenerateOptions) readMonotone(classes []string) error {
	for _, text := range o.monotone {
		column, class := cutClass(text, classes)
		if other, found := o.Monotone[column]; found && other != class {
			return fmt.Errorf("%s: a rise in %q cannot favour both %q and %q", setting.Monotone, column, other, class)
		}
		if o.Monotone == nil {
			o.Monotone = map[string]string{}
		}
		o.Monotone[column] = class
	}
	return nil
}

func (o *GenerateOptions) addClassWeight(text string) error {
	class, value, ok := cutLast(text)
	weight, err := strconv.ParseFloat(value, 64)
	if !ok || err != nil {
		return errors.New("write it as CLASS=W, with a number for W")
	}
	if o.ClassWeights == nil {
		o.ClassWeights = map[string]float64{}
	}
	o.ClassWeights[class] = weight
	return nil
}

func (o *GenerateOptions) addCuts(text string) error {
	column, values, ok := cutLast(text)
	if o.Cuts == nil {
		o.Cuts = map[string][]float64{}
	}
	for value := range strings.SplitSeq(values, ",") {
		cut, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if !ok || err != nil {
			return errors.New("write it as COLUMN=V1,V2, with numbers for the values")
		}
		o.Cuts[column] = append(o.Cuts[column], cut)
	}
	return nil
}
