// Package cell says what the text of one cell means: a number, a missing
// value, a date, or a spelling of a word.
package cell

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Trim removes the spaces and invisible padding round a text.
func Trim(text string) string {
	if text == "" || isVisibleASCII(text[0]) && isVisibleASCII(text[len(text)-1]) {
		return text
	}
	return strings.TrimFunc(text, isPadding)
}

func isVisibleASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\ufeff'
}

// Clean returns the form in which a category is written down: trimmed, with
// accents composed, and 12 for 12.0.
func Clean(text string) string {
	text = Trim(text)
	if mark := strings.IndexAny(text, ".,"); mark > 0 && isDigits(strings.TrimPrefix(text[:mark], "-")) {
		const group = ",000" // may as well be thousands
		zeros := text[mark+1:]
		if zeros != "" && strings.Trim(zeros, "0") == "" && len(text[mark:]) != len(group) {
			return text[:mark]
		}
	}
	return norm.NFC.String(text)
}

// Key returns what all spellings of a name or a category have in common. It
// drops letter case, full-width forms, doubled spaces and a final full stop.
func Key(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = cases.Fold().String(norm.NFD.String(width.Fold.String(text)))
	}
	text = strings.Join(strings.Fields(strings.ToLower(Clean(text))), " ")
	if word, stopped := strings.CutSuffix(text, "."); stopped {
		if last, _ := utf8.DecodeLastRuneInString(word); unicode.IsLetter(last) {
			return word
		}
	}
	return text
}

// NameKey is Key for a column's name, in which a space, a hyphen and an
// underscore are also alike.
func NameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return ' '
		}
		return r
	}, Key(name))
}

// NoValue reports whether a trimmed text is one that programs write for a
// missing value of any type.
func NoValue(text string) bool {
	return isOneOf(text, "NA", "N/A", "?", "NaN", "#N/A", "NULL", `\N`, "<NA>")
}

// NoNumber reports whether a trimmed text stands for a missing value among
// numbers, where more words can mean nothing else.
func NoNumber(text string) bool {
	return NoValue(text) || isOneOf(text, "None", "nil", ".", "n.a.", "-NaN",
		"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
}

// NoDate reports whether a trimmed text stands for a missing value among dates.
func NoDate(text string) bool {
	return NoNumber(text) || isOneOf(text, "NaT", "0000-00-00", "0000-00-00 00:00:00")
}

// Truth reads a trimmed text as a value of a boolean column.
func Truth(text string) (value, ok bool) {
	value = isOneOf(text, "true", "t", "yes", "y", "1")
	return value, value || isOneOf(text, "false", "f", "no", "n", "0")
}

func isOneOf(text string, words ...string) bool {
	for _, word := range words {
		if len(word) == len(text) && strings.EqualFold(word, text) {
			return true
		}
	}
	return false
}

// Quote returns a user's text for a message: quoted, and cut short if long.
func Quote(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return strconv.Quote(text)
}

// List quotes the first few of some texts for a message, and counts the rest.
func List(texts []string) string {
	const longest = 8
	var quoted []string
	for _, text := range texts[:min(len(texts), longest)] {
		quoted = append(quoted, Quote(text))
	}
	list := strings.Join(quoted, ", ")
	if len(texts) > longest {
		list += " and " + strconv.Itoa(len(texts)-longest) + " more"
	}
	return list
}
