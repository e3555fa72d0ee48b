package validation

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
)

// A Scheme says which rows estimate the rules' accuracy. The zero value
// is auto.
type Scheme struct {
	Method Method
	Size   float64 // the number of folds, or the fraction held out
}

// A Method is a way to choose validation rows.
type Method string

// The methods of validation.
const (
	Auto    Method = ""
	None    Method = "none"
	Folds   Method = "folds"
	Holdout Method = "holdout"
	Last    Method = "last"
)

const maxFolds = 100

// ParseScheme reads auto, none, folds:K, holdout:P or last:P.
func ParseScheme(text string) (Scheme, error) {
	method, size, _ := strings.Cut(text, ":")
	switch s := (Scheme{Method: Method(method)}); {
	case text == "auto":
		return Scheme{}, nil
	case text == string(None):
		return s, nil
	case s.Method == Folds:
		folds, err := strconv.Atoi(size)
		if err != nil || folds < 2 || folds > maxFolds {
			return s, fmt.Errorf("write folds:K with K from 2 to %d", maxFolds)
		}
		return Scheme{Folds, float64(folds)}, nil
	case s.Method == Holdout || s.Method == Last:
		fraction, err := ParseFraction(size)
		return Scheme{s.Method, fraction}, err
	}
	return Scheme{}, errors.New("write auto, none, folds:K, holdout:P or last:P")
}

// ParseFraction reads a fraction between 0 and 1, such as 0.2 or 20%.
func ParseFraction(text string) (float64, error) {
	if digits, percent := strings.CutSuffix(text, "%"); percent {
		text = digits + "e-2"
	}
	fraction, err := strconv.ParseFloat(text, 64)
	if err != nil || !(0 < fraction && fraction < 1) {
		return 0, errors.New("write a share between 0 and 1, such as 0.2 or 20%")
	}
	return fraction, nil
}

func (s Scheme) String() string {
	switch s.Method {
	case Auto:
		return "auto"
	case None:
		return string(None)
	}
	return string(s.Method) + ":" + phrase.Number(s.Size)
}
