package plugins

import (
	"context"

	"github.com/neurorule/nrhost/ruleset"
)

// An Exporter writes rules for another engine.
type Exporter interface {
	Describe() ExporterInfo

	// Export returns text that decides exactly as the rules do. What the
	// format cannot express it refuses by name, with [Refuse].
	Export(ctx context.Context, rules *ruleset.RuleSet, options Values) (*Export, error)
}

// ExporterInfo describes an exporter and its files.
type ExporterInfo struct {
	Info
	Extension string `json:"extension"` // with its dot

	// CommentStart and CommentEnd enclose a one-line comment at the end of a
	// file, where the host puts a checksum. Without them, the host replaces an
	// earlier export unasked only if it is what the earlier rule file exports to.
	CommentStart string `json:"-"`
	CommentEnd   string `json:"-"`
}

// An Export is the text of one file.
type Export struct {
	Text     []byte
	Warnings []string
}

// FileVersion is the name of an exporter's option that the host fills in,
// unless the user does, with the first 16 hex digits of the rule file's SHA-256.
const FileVersion = "file-version"
