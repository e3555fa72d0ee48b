package logistic

import (
	"math"
	"testing"
)

func TestTableIsCloseToTheFunction(t *testing.T) {
	for logit := -40.0; logit < 40; logit += 0.0037 {
		p, softplus := Shared().At(logit)
		if math.Abs(p-1/(1+math.Exp(-logit))) > 1e-7 || math.Abs(softplus-math.Log1p(math.Exp(logit))) > 1e-7 || p <= 0 || p >= 1 {
			t.Fatalf("at %v: %v and %v", logit, p, softplus)
		}
	}
}
