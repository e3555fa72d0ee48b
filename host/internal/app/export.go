package app

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

// ExportOptions are the settings of [Export].
type ExportOptions struct {
	Format, PluginDir string
	Options           plugins.Values
	Out               string // where the caller will write the export; may be empty
}

// Export writes the rules in one format, starting and stopping its plugin.
// The file is the text that the rules were read from.
func Export(ctx context.Context, rules *ruleset.RuleSet, file []byte, o ExportOptions) (*plugins.Export, error) {
	running := host.Plugins{Dir: o.PluginDir}
	defer running.Close()
	exporter, err := running.Exporter(ctx, o.Format)
	if err != nil {
		return nil, err
	}
	shares, err := ShareOptions(o.Options, exporter.Describe().Info)
	if err != nil {
		return nil, err
	}
	return exportJob{exporter, shares[0], o.Out}.run(ctx, rules, file)
}

// An exportJob is an exporter, with the user's options for it and the path of its file.
type exportJob struct {
	exporter plugins.Exporter
	options  plugins.Values
	path     string
}

// classOption names the class of a Java export, whose file must have that name too.
const classOption = "class"

var javaClassFile = regexp.MustCompile(`^[A-Z]\w*\.java$`)

// run fills in the options that follow from the files, unless the user gave them.
func (j exportJob) run(ctx context.Context, rules *ruleset.RuleSet, file []byte) (*plugins.Export, error) {
	options := maps.Clone(j.options)
	fillIn := func(name, value string) {
		if options[name] == "" && slices.ContainsFunc(j.exporter.Describe().Options, func(o plugins.Option) bool { return o.Name == name }) {
			options[name] = value
		}
	}
	fillIn(plugins.FileVersion, ruleset.VersionOf(file))
	if name := filepath.Base(j.path); javaClassFile.MatchString(name) {
		fillIn(classOption, withoutExtension(name))
	}
	if learn.IsGenerated(rules) { // the values came from a table
		rules = removeUnusedValues(rules)
	}
	return j.exporter.Export(ctx, rules, options)
}

// exportPath names an export after its rule file. Python and Java take a file's
// name as an identifier, so loans.rules.yaml gives loans_rules.py and LoansRules.java.
func exportPath(rulePath, extension string, options plugins.Values) string {
	folder, name := filepath.Split(withoutExtension(rulePath))
	switch {
	case extension == ".py":
		name = strings.Join(identifierWords(name), "_")
	case extension == ".java" && options[classOption] != "":
		name = options[classOption]
	case extension == ".java":
		words := identifierWords(name)
		for i, word := range words {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
		name = strings.Join(words, "")
	}
	return folder + name + extension
}

var asciiWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// identifierWords returns the words of a name, among which it puts "rules": that
// keeps an identifier clear of keywords and libraries, and of a digit at its start.
func identifierWords(name string) []string {
	words := slices.DeleteFunc(asciiWord.FindAllString(name, -1), func(word string) bool { return strings.EqualFold(word, "rules") })
	if len(words) > 0 && words[0][0] <= '9' {
		return append([]string{"rules"}, words...)
	}
	return append(words, "rules")
}
