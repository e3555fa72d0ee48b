package learn_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule"
)

// networkExtractor returns the real extractor's rules with the given network inputs.
type networkExtractor struct {
	neurorule.Extractor
	inputs        []string
	inputFeatures [][]int
}

func (e networkExtractor) Extract(ctx context.Context, task *plugins.Task, progress func(plugins.Progress)) (*plugins.Result, error) {
	result, err := e.Extractor.Extract(ctx, task, progress)
	if err == nil {
		result.Network.Inputs, result.Network.InputFeatures = e.inputs, e.inputFeatures
	}
	return result, err
}

func TestNetworkInputsHoldNoValueOfAnUnusedColumn(t *testing.T) {
	data := read(t, table("x,mail,salary,class", 500, func(_ int, r *rand.Rand) string {
		x := r.IntN(10)
		return fmt.Sprint(x, ",u", r.IntN(5), "@example.org,", r.IntN(9000), ",", x >= 5)
	}), input.LearnOptions{})
	inputs := []string{"x >= 5", "mail = u1@example.org", "x + salary >= 700", "double >= 800"}
	for _, c := range []struct {
		inputFeatures [][]int
		expected      []string
	}{
		{[][]int{{0}, {1}, {0, 2}, {3}}, []string{"x >= 5", "mail", "x, salary", "salary"}},
		{nil, []string{"input 1", "input 2", "input 3", "input 4"}},
	} {
		job := learn.Job{Data: data, Extractor: networkExtractor{inputs: inputs, inputFeatures: c.inputFeatures}, Progress: func(plugins.Progress) {}}
		job.Scheme, job.Formulas = unvalidated, []string{"double=salary * 2"}
		o, err := job.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if actual := o.Network.Drawing.Inputs; !slices.Equal(actual, c.expected) {
			t.Errorf("got the inputs %q, expected %q", actual, c.expected)
		}
	}
}
