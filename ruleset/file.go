package ruleset

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// Load reads and validates the rule file at path.
func Load(path string) (*RuleSet, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rs, _, err := Read(f, path)
	return rs, err
}

// Read reads and validates a rule file, and returns its bytes too. It stops
// reading past [MaxFileBytes]. The name appears in errors.
func Read(r io.Reader, name string) (*RuleSet, []byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	if err != nil {
		return nil, nil, err
	}
	rs, err := Parse(data)
	if invalid, ok := errors.AsType[*FileError](err); ok {
		invalid.Path = name
	}
	return rs, data, err
}

// Parse validates a rule file. A failure is a [*FileError].
func Parse(data []byte) (*RuleSet, error) {
	rs, _, err := parse(data)
	return rs, err
}

func parse(data []byte) (*RuleSet, *node, error) {
	if len(data) > MaxFileBytes {
		message := fmt.Sprintf("the file is larger than the limit of %d MiB", MaxFileBytes>>20)
		return nil, nil, &FileError{Problems: []Problem{{Line: 1, Message: message}}}
	}
	document, problem := parseYAML(data)
	if problem != nil {
		return nil, nil, &FileError{Problems: []Problem{*problem}}
	}
	rs, err := decode(document.Content[0])
	return rs, document, err
}

// VersionOf names a rule file by the first 16 hex digits of its SHA-256.
func VersionOf(file []byte) string {
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:8])
}

// UpdateCounts returns the rule file with the counts and weights of rs, which
// must have been parsed from it. The file's comments and wording stay.
func UpdateCounts(data []byte, rs *RuleSet) ([]byte, error) {
	old, document, err := parse(data)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(old.Target.Classes, rs.Target.Classes) || !slices.Equal(old.fingerprints(), rs.fingerprints()) {
		return nil, errors.New("the counts are for other rules than the file's")
	}
	root := document.Content[0]
	for position := range len(rs.Rules) + 1 {
		n := findRuleNode(root, rs, position)
		counts, weights := rs.tallyNodes(rs.Rule(position))
		setEntry(n, "counts", counts)
		setEntry(n, "weights", weights)
	}
	old.MarkCounted()
	setOptions(root, old.sourceWithNotes().Options)
	return renderYAML(document)
}

// UpdateBands returns the rule file with the tests, classes and reasons that the bands of rs have,
// which must have been parsed from it. The file's comments and all else stay.
func UpdateBands(data []byte, rs *RuleSet) ([]byte, error) {
	old, document, err := parse(data)
	if err != nil {
		return nil, err
	}
	if len(old.Rules) != len(rs.Rules) {
		return nil, fmt.Errorf("the file has %d rules, and the bands are for %d", len(old.Rules), len(rs.Rules))
	}
	for position := range len(rs.Rules) + 1 {
		n, before, after := findRuleNode(document.Content[0], old, position), old.Rule(position), rs.Rule(position)
		if !rs.IsBand(position) {
			continue
		}
		if when := rs.FormatWhen(after.When); when != old.FormatWhen(before.When) {
			setEntry(n, "when", plain(when))
		}
		if after.Then != before.Then {
			setEntry(n, "then", quoted(after.Then))
			setEntry(n, "reason", optional(after.Reason))
		}
	}
	return renderYAML(document)
}

func findRuleNode(root *node, rs *RuleSet, position int) *node {
	if position == len(rs.Rules) {
		return entry(root, "default")
	}
	return entry(root, "rules").Content[position]
}

// setOptions puts a new `source` before `target`, so that `default` stays last.
func setOptions(root *node, options []string) {
	if entry(root, "source") == nil {
		root.Content = slices.Insert(root.Content, entryIndex(root, "target"), plain("source"), mapping())
	}
	if isNull(entry(root, "source")) {
		setEntry(root, "source", mapping())
	}
	setEntry(entry(root, "source"), "options", textList(options))
}

// FeatureLine returns the line on which a valid rule file declares a column, or 0.
func FeatureLine(data []byte, column string) int {
	rs, document, err := parse(data)
	if err != nil {
		return 0
	}
	declared := slices.DeleteFunc(rs.Features, func(f Feature) bool { return f.inline() })
	i := slices.IndexFunc(declared, func(f Feature) bool { return f.Column == column })
	if i < 0 {
		return 0
	}
	return entry(document.Content[0], "features").Content[i].Line
}
