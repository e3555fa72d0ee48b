package analysis

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A Policy requires a class of every record that passes its tests, or with
// Not, any class but that.
type Policy struct {
	When  []ruleset.Test
	Class string
	Not   bool
}

// policyForm splits at the first arrow outside quotes.
const policyForm = `(?s)^((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^"'])*?)=>(.*)$`

// ParsePolicy reads `TESTS => CLASS` or `TESTS => not CLASS`. The tests are
// written as in a rule's `when`. The class may be in quotes, and in any letter
// case that leaves no doubt. A formula in the tests is added to rules.Features.
func ParsePolicy(rules *ruleset.RuleSet, text string) (Policy, error) {
	parts := regexp.MustCompile(policyForm).FindStringSubmatch(text)
	if parts == nil || strings.TrimSpace(parts[1]) == "" || strings.TrimSpace(parts[2]) == "" {
		return Policy{}, errors.New("write it as TESTS => CLASS, such as 'age < 18 => declined'")
	}
	tests, err := rules.ParseWhen(parts[1])
	if err != nil {
		return Policy{}, err
	}
	classes, typed := rules.Target.Classes, strings.TrimSpace(parts[2])
	if class, ok := findClass(classes, typed); ok {
		return Policy{When: tests, Class: class}, nil
	}
	rest, negated := strings.CutPrefix(typed, "not ")
	class, err := ParseClass(rules, rest)
	if err != nil {
		return Policy{}, err
	}
	return Policy{When: tests, Class: class, Not: negated}, nil
}

// ParseClass reads a class as [ParsePolicy] does.
func ParseClass(rules *ruleset.RuleSet, typed string) (string, error) {
	classes, typed := rules.Target.Classes, strings.TrimSpace(typed)
	if class, ok := findClass(classes, typed); ok {
		return class, nil
	}
	hint := phrase.DidYouMean(typed, classes)
	if hint == "" {
		hint = fmt.Sprintf(": %q", classes)
	}
	return "", fmt.Errorf("%q is not one of the classes%s", typed, hint)
}

func findClass(classes []string, typed string) (string, bool) {
	bare := strings.Trim(typed, "'")
	if unquoted, err := strconv.Unquote(typed); err == nil {
		bare = unquoted
	}
	for _, name := range []string{typed, bare} {
		if slices.Contains(classes, name) {
			return name, true
		}
	}
	near := slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !strings.EqualFold(class, bare) })
	if len(near) != 1 {
		return "", false
	}
	return near[0], true
}
