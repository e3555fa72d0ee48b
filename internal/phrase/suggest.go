package phrase

import (
	"fmt"
	"strings"
)

// DidYouMean returns the end of a message about an unknown name: the known
// name that it most likely misspells, as ` (did you mean "income"?)`, or
// nothing when none is close.
func DidYouMean(name string, known []string) string {
	const longest = 100 // nobody mistypes more, and the distance is quadratic
	typed := []rune(strings.ToLower(name))
	if len(typed) > longest {
		return ""
	}
	best, bestDistance := "", len(typed)/3+1
	for _, candidate := range known {
		if len(candidate) > 4*longest {
			continue
		}
		if d := editDistance(typed, []rune(strings.ToLower(candidate))); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
