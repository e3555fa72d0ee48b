package ruleset_test

import (
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
)

// counted returns a file after its counts were renewed.
func counted(t *testing.T, text string) string {
	t.Helper()
	rs := mustParse(t, text)
	for position := range len(rs.Rules) + 1 {
		rs.Rule(position).Counts = []int64{3, 4}
	}
	data, err := ruleset.UpdateCounts([]byte(text), rs)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func staleRules(t *testing.T, text string) string {
	t.Helper()
	rs := mustParse(t, text)
	var stale []string
	for position := range len(rs.Rules) + 1 {
		rule := rs.Rule(position)
		if _, confident := rs.Confidence(rule); rule.Stale && !confident {
			stale = append(stale, rule.ID)
		}
	}
	return strings.Join(stale, " ")
}

func TestAnEditMakesCountsStale(t *testing.T) {
	const first, second = `40 <= age < 60 and job in ["clerk", "nurse"]`, `(income == nil or income < 25000) and job != "owner"`
	for _, c := range []struct {
		file  string
		edits []string
		stale string
	}{
		{loans, []string{"25000", "26000"}, "r2 default"},
		{loans, []string{"< 60", "<= 60"}, "r1 r2 default"},
		{loans, []string{first, second, second, first}, "r1 r2 default"},
		{loans, []string{"  - id: r2", "  - {id: new, when: age < 1, then: declined}\n  - id: r2"}, "r2 default"},
		{loans, []string{"default:", "  - {when: age < 1, then: declined}\ndefault:"}, "default"},
		{loans, []string{`missing: ["-1"]`, `missing: ["-1", "0"]`}, "r2 default"},
		{loans, []string{`then: "declined"`, `then: "approved"`, "too low", "low", "id: r1", "id: one"}, ""},
		{loans, []string{first, `job in ['nurse', 'clerk'] && 40.0 <= age < 60`, "name: income", "name: pay", "(income == nil or income", "(pay == nil or pay"}, ""},
		{credit, []string{"add: 20", "add: 25"}, "high default"},
		{credit, []string{"amount / price}", "amount / age}"}, "high default"},
		{credit, []string{"0.5 * price", "0.6 * price"}, "large high default"},
		{credit, []string{"Adverse", "Bad"}, ""},
	} {
		edit := strings.NewReplacer(c.edits...)
		edited := edit.Replace(counted(t, c.file))
		if got := staleRules(t, edited); got != c.stale {
			t.Errorf("%q: stale are %q, want %q", c.edits, got, c.stale)
		}
		if got := staleRules(t, counted(t, edited)); got != "" {
			t.Errorf("%q: %q stay stale after counting", c.edits, got)
		}
		if got := staleRules(t, edit.Replace(c.file)); got != "" {
			t.Errorf("%q: %q are stale in a file without the note", c.edits, got)
		}
	}
}

// A change to the hashes would make the counts of every saved file stale.
func TestTheNoteOnCountsNeverChanges(t *testing.T) {
	for file, want := range map[string]string{loans: "counted=f24eff2a7ff5e3b0c4", credit: "counted=3461da868a11d2b51ee3b0c4"} {
		rs := mustParse(t, file)
		rs.MarkCounted()
		data, err := rs.Marshal()
		if err != nil || !strings.Contains(string(data), want) || mustParse(t, string(data)).Source != nil {
			t.Errorf("wrote\n%s\nerror %v", data, err)
		}
	}
}
