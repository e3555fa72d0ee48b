package exporters

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
)

const (
	// notProperties holds Java's keywords, and those that end a block of DRL.
	notProperties = `abstract assert boolean break byte case catch char class const continue default do
		double else enum extends false final finally float for goto if implements import instanceof int interface
		long native new null package private protected public return short static strictfp super switch
		synchronized this throw throws transient true try void volatile while when then end`

	// notInConstraints holds the further words that MVEL or the executable
	// model takes for its own. To MVEL, `nil == true` is simply false.
	notInConstraints = `and contains def empty foreach function in is isdef modify nil not or record
		soundslike stacklang strsim unit until var with`
)

var droolsFunctions = sync.OnceValue(func() []string {
	return each(javaMethodName.FindAllStringSubmatch(droolsHelpers+javaFormulas, -1), func(found []string) string { return found[1] })
})

// isTakenInConstraints reports whether a name in a constraint may mean something
// else than a property: a keyword, or one of the file's functions.
func isTakenInConstraints(name string) bool {
	reader, isReader := strings.CutPrefix(name, "read")
	return isWordOf(notInConstraints, name) || slices.Contains(droolsFunctions(), name) ||
		isReader && reader != "" && reader == capital(reader)
}

// property names a feature as a JavaBean would. The second letter is never a
// capital, since tools disagree on the getter of xRate.
func property(f *lower.Feature) string {
	const lastJavaChar = 0xffff
	letters := []rune(upperCamel(f.Name, lastJavaChar))
	start := min(2, len(letters))
	name := strings.ToLower(string(letters[:start])) + string(letters[start:])
	if isWordOf(notProperties, name) {
		return name + "Value"
	}
	return name
}

// derivedProperty names a derived feature in the type Assessment.
func derivedProperty(f *lower.Feature) string {
	name := property(f)
	return name + pick(isTakenInConstraints(name), "Value", "")
}

func isPlainInDRL(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _-.:()", r))
}

// constraintString is a string for the `when` of a rule.
func constraintString(text string) string { return javaString(text, "") }

// consequenceString is a string for the `then`, in which Drools looks for
// statements, calls and comments without regard to quotes.
func consequenceString(text string) string { return javaString(text, `(){};$/"\`) }

// javaString escapes the given characters and all but printable ASCII, so that
// a text survives any encoding. MVEL needs capital digits.
func javaString(text, also string) string {
	return quoted(text, '"', func(r rune) string {
		switch {
		case strings.ContainsRune(also, r):
			return fmt.Sprintf(`\%03o`, r)
		case r == '\n' || r == '\r':
			return pick(r == '\n', `\n`, `\r`)
		case r < ' ' || r > '~':
			return unicodeEscape(r)
		}
		return ""
	})
}

func unicodeEscape(r rune) string {
	return strings.Join(each(utf16.AppendRune(nil, r), func(unit uint16) string { return fmt.Sprintf(`\u%04X`, unit) }), "")
}
