package exporters

import (
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
)

// listCommonOptions returns the options that every format has.
func (f format) listCommonOptions() []plugins.Option {
	outputs := strings.Join(pick(f.hasReasonCodes, lower.Outputs, lower.ScalarOutputs), ",")
	return []plugins.Option{
		{Name: "outputs", Type: plugins.Text, Help: "A list out of " + outputs + "; by default decision,rule and, with a score, probability,score"},
		{Name: plugins.FileVersion, Type: plugins.Text, Help: "The text of the output version; by default the start of the rule file's SHA-256"},
	}
}

// namingOptions let a user rename the outputs, in a format where they stand
// beside the columns.
func namingOptions(what string, outputs []string) []plugins.Option {
	return each(outputs, func(output string) plugins.Option {
		return plugins.Option{Name: output, Type: plugins.Text, Default: output, Help: "The " + what + " for the output " + output}
	})
}

// chooseOutputs reads the option outputs.
func (p *printer) chooseOutputs(f format) error {
	p.Version = p.options[plugins.FileVersion]
	if p.options["outputs"] == "" {
		p.outputs = p.DefaultOutputs()
		return nil
	}
	for output := range strings.SplitSeq(p.options["outputs"], ",") {
		output = strings.TrimSpace(output)
		switch {
		case !slices.Contains(lower.Outputs, output):
			return plugins.Refuse("%q is not an output%s; the outputs are %s", output, phrase.DidYouMean(output, lower.Outputs), commas(lower.Outputs))
		case p.gives(output):
			return plugins.Refuse("option outputs names %s twice", output)
		case output == lower.Score && p.Score == nil:
			return plugins.Refuse("the output score needs a rule file whose target has a score")
		case output == lower.Probability && p.Source.Target.Positive == "":
			return plugins.Refuse("the output probability needs a rule file whose target has a positive class")
		case output == lower.Version && p.Version == "":
			return plugins.Refuse("the output version needs %s", setting.With(setting.Set, plugins.FileVersion+"=TEXT"))
		case output == lower.ReasonCodes && !f.hasReasonCodes:
			supported := slices.DeleteFunc(listFormats(), func(other format) bool { return !other.hasReasonCodes })
			return plugins.Refuse("the %s format cannot give the output reason_codes; the formats that can are %s",
				f.name, commas(each(supported, func(other format) string { return other.name })))
		case output == lower.ReasonCodes && !scorecard.HasReasonCodes(p.Source):
			return plugins.Refuse("the output reason_codes needs a rule file with a score of points, or with a `reason_code` on a feature")
		}
		p.outputs = append(p.outputs, output)
	}
	return nil
}

func (p *printer) gives(output string) bool { return slices.Contains(p.outputs, output) }

// alwaysGive adds the outputs without which a format cannot work.
func (p *printer) alwaysGive(outputs ...string) {
	p.outputs = append(slices.DeleteFunc(outputs, p.gives), p.outputs...)
}

// outputName is an output's name in a format that has [namingOptions].
func (p *printer) outputName(output string) string { return p.options[output] }

// listOutputFeatures returns the features whose values the outputs give.
func (p *printer) listOutputFeatures() []*lower.Feature {
	var features []*lower.Feature
	for _, output := range p.outputs {
		if f, _ := p.FindOutputFeature(output); f != nil {
			features = append(features, f)
		}
	}
	return features
}

// results writes each output of a rule, given how to write a feature's value.
func (p *printer) results(rule lower.Rule, l literals, writeFeature func(*lower.Feature) string) []string {
	return each(p.outputs, func(output string) string { return p.writeResult(rule, output, l, writeFeature) })
}

func (p *printer) writeResult(rule lower.Rule, output string, l literals, writeFeature func(*lower.Feature) string) string {
	result := p.Result(rule, output)
	if f, isFeature := result.(*lower.Feature); isFeature {
		return writeFeature(f)
	}
	return l.literal(result)
}
