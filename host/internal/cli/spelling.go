package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/internal/setting"
)

// keepMarks is the environment variable by which a front end with other words
// for the settings, such as the Python package, asks to spell them itself.
const keepMarks = "NRHOST_SETTING_MARKS"

// spellFlags spells the settings that a message names as flags.
func spellFlags(message string) string {
	if os.Getenv(keepMarks) != "" {
		return message
	}
	var root *cobra.Command // most messages name none
	return setting.Spell(message, func(name, value string) (string, bool) {
		if root == nil {
			root = newRoot()
		}
		for _, command := range root.Commands() {
			if command.Flags().Lookup(name) != nil {
				return strings.TrimSpace("--" + name + " " + value), true
			}
		}
		return "", false
	})
}
