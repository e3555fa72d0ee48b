package rpc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc/internal/wire"
)

func encodeInfo(info plugins.Info) *wire.Info {
	return &wire.Info{
		Name:       info.Name,
		Version:    info.Version,
		Summary:    info.Summary,
		RuleFormat: int64(cmp.Or(info.RuleFormat, 1)),
		Options: each(info.Options, func(o plugins.Option) *wire.Option {
			return &wire.Option{Name: o.Name, Type: string(o.Type), DefaultValue: o.Default, Choices: o.Choices, Help: o.Help}
		}),
	}
}

func decodeInfo(info *wire.Info) plugins.Info {
	return plugins.Info{
		Name:       info.GetName(),
		Version:    info.GetVersion(),
		Summary:    info.GetSummary(),
		RuleFormat: int(info.GetRuleFormat()),
		Options: each(info.GetOptions(), func(o *wire.Option) plugins.Option {
			return plugins.Option{Name: o.Name, Type: plugins.OptionType(o.Type), Default: o.DefaultValue, Choices: o.Choices, Help: o.Help}
		}),
	}
}

func encodeExporterInfo(info plugins.ExporterInfo) *wire.ExporterInfo {
	return &wire.ExporterInfo{Info: encodeInfo(info.Info), Extension: info.Extension, CommentStart: info.CommentStart, CommentEnd: info.CommentEnd}
}

func decodeExporterInfo(info *wire.ExporterInfo) plugins.ExporterInfo {
	return plugins.ExporterInfo{Info: decodeInfo(info.Info), Extension: info.Extension, CommentStart: info.CommentStart, CommentEnd: info.CommentEnd}
}

// ValidName reports whether a plugin or an option may have this name: letters,
// digits, hyphens and underscores.
func ValidName(name string) bool {
	valid, _ := regexp.MatchString(`^[A-Za-z0-9][\w-]*$`, name)
	return valid
}

// checkInfo's errors continue the name of the plugin.
func checkInfo(info plugins.Info) error {
	if !ValidName(info.Name) {
		return fmt.Errorf("calls itself %q; a name holds only letters, digits, - and _", info.Name)
	}
	if info.RuleFormat < 1 {
		return fmt.Errorf("understands rule files up to format %d, but the oldest is format 1; upgrade the plugin", info.RuleFormat)
	}
	types := []plugins.OptionType{plugins.Text, plugins.Integer, plugins.Number, plugins.Boolean}
	seen := map[string]bool{}
	for _, option := range info.Options {
		if !ValidName(option.Name) || seen[option.Name] {
			return fmt.Errorf("has an option whose name %q is invalid or taken", option.Name)
		}
		if !slices.Contains(types, option.Type) {
			return fmt.Errorf("gives its option %s the unknown type %q", option.Name, option.Type)
		}
		seen[option.Name] = true
	}
	return nil
}

// checkExporterInfo guards what becomes part of a file's name and last line.
func checkExporterInfo(info plugins.ExporterInfo) error {
	if valid, _ := regexp.MatchString(`^(\.[\w-]+)+$`, info.Extension); !valid {
		return fmt.Errorf(`gives %q as its extension, which must be like ".txt"`, info.Extension)
	}
	if strings.ContainsAny(info.CommentStart+info.CommentEnd, "\r\n") {
		return fmt.Errorf("has a line break in the comment marks of %s", info.Name)
	}
	return checkInfo(info.Info)
}
