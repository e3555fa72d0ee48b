package cell

import (
	"slices"
	"strings"
	"unicode"
)

// NamesIdentifier reports whether a column's name says that it holds
// identifiers, as "PassengerId" and "account no" do and "Reynolds number" does not.
func NamesIdentifier(name string) bool {
	const (
		always = "id uid uuid guid pk rowid rownames"
		labels = "no nr num number key index idx row serial code ref #"
		things = "account applicant application case claim client code contract customer employee invoice item loan member order " +
			"patient person phone policy product record reference row sample serial student subject ticket transaction user"
	)
	words := wordsOf(name)
	last := words[len(words)-1]
	if thing, found := strings.CutSuffix(last, "id"); found && isIn(thing, things) {
		return true
	}
	return isIn(last, always) || words[0] == "id" || isIn(last, labels) && (len(words) == 1 || isIn(words[len(words)-2], things))
}

// NamesPerson reports whether a column's name says that it tells people apart,
// as "customer", "EmployeeNumber" and "patient_id" do and "customer type" does not.
func NamesPerson(name string) bool {
	const (
		people = "account acct applicant borrower client cust customer driver emp employee household member participant " +
			"patient person player respondent student subject subscriber user visitor"
		labels = "id no nr nbr num number key code ref name uuid guid #"
	)
	words := wordsOf(name)
	if len(words) == 1 {
		return isIn(words[0], "id uid uuid guid email username") || isIn(strings.TrimSuffix(words[0], "id"), people)
	}
	first, second := words[len(words)-2], words[len(words)-1]
	return isIn(first, people) && isIn(second, labels) || first == "id" && isIn(second, people)
}

// NamesLookup reports whether a column's name says that it holds places or
// kinds, which new rows share with old ones even when it is called an id.
func NamesLookup(name string) bool {
	const kinds = "zip zipcode zip3 postcode postal plz post city town county district region state province country " +
		"type category class status code level grade"
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return isIn(word, kinds) })
}

// NamesBirth reports whether a column's name says that it holds dates of birth.
func NamesBirth(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return strings.Contains(word, "birth") || isIn(word, "dob born") })
}

// NamesDate reports whether a column's name says that it holds dates.
func NamesDate(name string) bool {
	words := wordsOf(name)
	return words[0] == "date" || isIn(words[len(words)-1], "date datetime timestamp time day dt ts at created updated")
}

// IsCalledDate is stricter than NamesDate: "order date" is, and "spend to date" is not.
func IsCalledDate(name string) bool {
	words := wordsOf(name)
	return slices.Contains(words, "date") && !slices.Contains(words, "to")
}

// wordsOf splits a name, in camel case too, into at least one word in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	var before rune
	for _, r := range name {
		if unicode.IsLower(before) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		before = r
	}
	return strings.Split(strings.ReplaceAll(NameKey(spaced.String()), ".", " "), " ")
}

func isIn(word, list string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return true
		}
	}
	return false
}
