package exporters

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// helpersFor returns those helpers of a source that some code calls, directly
// or through each other. Helpers are set apart by the separator, and each
// stands below those that it uses. The pattern finds the name of one.
func helpersFor(code, source, separator string, name *regexp.Regexp) string {
	used := wordsIn(code)
	var kept []string
	for _, helper := range slices.Backward(strings.Split(strings.TrimSpace(source), separator)) {
		if found := name.FindStringSubmatch(helper); found != nil && used[found[1]] {
			kept = append(kept, helper)
			maps.Copy(used, wordsIn(helper))
		}
	}
	slices.Reverse(kept)
	return strings.ReplaceAll(strings.Join(kept, separator), "ISO_DATE", isoDay+isoTime)
}

// wordsIn returns the identifiers in some code, outside its strings and comments.
func wordsIn(code string) map[string]bool {
	words := map[string]bool{}
	for _, word := range identifier.FindAllString(notCode.ReplaceAllString(code, ""), -1) {
		words[word] = true
	}
	return words
}

var (
	identifier = regexp.MustCompile(`\.?\w+`) // with its dot, a member is not taken for a helper
	notCode    = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|(?:#|//|/\*\*).*`)
)

// capture returns what a function writes, instead of adding it to the export.
func (p *printer) capture(write func()) string {
	start := p.out.Len()
	write()
	defer p.out.Truncate(start)
	return string(p.out.Bytes()[start:])
}
