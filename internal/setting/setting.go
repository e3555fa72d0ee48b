// Package setting lets a message name one of the user's settings without
// knowing how the user gives it. The message holds a mark, such as ‹max-rate›,
// which the front end spells as a flag or as a parameter.
package setting

import (
	"fmt"
	"regexp"
	"strings"
)

const opening, closing = "‹", "›"

// With returns the mark of a setting that is given a value.
func With(mark string, value any) string {
	return fmt.Sprintf("%s %v%s", strings.TrimSuffix(mark, closing), value, closing)
}

// Name returns the plain name in a mark, such as max-rate.
func Name(mark string) string { return strings.Trim(mark, opening+closing) }

// Mark is the inverse of [Name].
func Mark(name string) string { return opening + name + closing }

var marks = regexp.MustCompile(opening + `([a-z-]+)(?: ([^` + closing + `]*))?` + closing)

// Spell replaces each mark in a message. The value is empty for a bare mark.
// If spell returns false, the text was not a setting's mark, and stays.
func Spell(message string, spell func(name, value string) (string, bool)) string {
	return marks.ReplaceAllStringFunc(message, func(mark string) string {
		parts := marks.FindStringSubmatch(mark)
		if spelled, known := spell(parts[1], parts[2]); known {
			return spelled
		}
		return mark
	})
}
