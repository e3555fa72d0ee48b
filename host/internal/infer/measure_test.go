package infer

import "testing"

func TestStep(t *testing.T) {
	for want, values := range map[float64][]float64{0.01: {0.07, 0.3, 12}, 1: {18, 40}, 100: {20800, 0, -5000}, 0: {1.0 / 3}} {
		if got := stepOf(values); got != want {
			t.Errorf("the step of %v is %v, want %v", values, got, want)
		}
	}
}
