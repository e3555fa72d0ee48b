package plugins

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
)

// OptionType is the kind of value that an option takes.
type OptionType string

// The types of option.
const (
	Text    OptionType = "text"
	Integer OptionType = "integer"
	Number  OptionType = "number"
	Boolean OptionType = "boolean"
)

// An Option is a setting that users give as --set name=value.
type Option struct {
	Name    string     `json:"name"`
	Type    OptionType `json:"type"`
	Default string     `json:"default"`
	Choices []string   `json:"choices,omitempty"` // if any, the only values allowed
	Help    string     `json:"help"`
}

// Values holds a value for each of a plugin's options, by name. Those that a
// plugin receives have been through [Info.Resolve].
type Values map[string]string

// Int returns the value of an Integer option.
func (v Values) Int(name string) int {
	n, _ := strconv.Atoi(v[name]) // checked by Resolve
	return n
}

// Float returns the value of a Number option.
func (v Values) Float(name string) float64 {
	x, _ := strconv.ParseFloat(v[name], 64) // checked by Resolve
	return x
}

// Bool returns the value of a Boolean option.
func (v Values) Bool(name string) bool {
	b, _ := strconv.ParseBool(v[name]) // checked by Resolve
	return b
}

// Resolve checks the given values against the options, and adds the defaults.
func (info Info) Resolve(given Values) (Values, error) {
	values := Values{}
	names := make([]string, len(info.Options))
	for i, option := range info.Options {
		names[i] = option.Name
		value, ok := given[option.Name]
		if !ok {
			value = option.Default
		} else if want := option.lacks(value); want != "" {
			return nil, Refuse("option %s of %s must be %s, not %q", option.Name, info.Name, want, value)
		}
		values[option.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return nil, Refuse("%s has no option %q%s; `nrhost plugins` lists the options", info.Name, name, phrase.DidYouMean(name, names))
		}
	}
	return values, nil
}

// lacks says what a value should have been, or nothing if it is fit.
func (o Option) lacks(value string) string {
	if len(o.Choices) > 0 && !slices.Contains(o.Choices, value) {
		return "one of " + strings.Join(o.Choices, ", ")
	}
	switch o.Type {
	case Integer:
		if _, err := strconv.Atoi(value); err != nil {
			return "a whole number"
		}
	case Number:
		if x, err := strconv.ParseFloat(value, 64); err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return "a number"
		}
	case Boolean:
		if _, err := strconv.ParseBool(value); err != nil {
			return "true or false"
		}
	case Text:
	}
	return ""
}

// Refuse returns an [*InputError].
func Refuse(format string, args ...any) error {
	return &InputError{Message: fmt.Sprintf(format, args...)}
}
