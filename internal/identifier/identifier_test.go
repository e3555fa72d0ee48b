package identifier

import (
	"slices"
	"testing"
)

func TestNamesNeverCollide(t *testing.T) {
	got := ForColumns([]string{"a-b", "a_b", "a b", "2nd loan", "in", "größe", "%", "duration"})
	if want := []string{"a_b_2", "a_b", "a_b_3", "_2nd_loan", "in_", "größe", "column", "duration"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
