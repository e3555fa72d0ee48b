package rpc

import (
	"bytes"
	"reflect"
	"slices"
	"sync"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

// A schemaCache holds a task's target and features beside the rule file that
// carries them. The folds of one run share both, and for a table of thousands
// of columns that file takes longer to write and read than the rules to learn.
type schemaCache struct {
	mu    sync.Mutex
	rules *ruleset.RuleSet
	file  []byte
}

// schemaFormat is the oldest format that keeps the features parallel to the table.
func schemaFormat(features []ruleset.Feature) int {
	format := (&ruleset.RuleSet{Features: features}).Format()
	if slices.ContainsFunc(features, func(f ruleset.Feature) bool { return f.Type == ruleset.Date }) {
		return max(format, 2)
	}
	return format
}

func (c *schemaCache) encode(task *plugins.Task) ([]byte, error) {
	rules := (&ruleset.RuleSet{Target: task.Target, Features: task.Features, Default: ruleset.Rule{Then: task.Target.Classes[0]}}).Clone()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !reflect.DeepEqual(rules, c.rules) {
		file, err := rules.MarshalAs(schemaFormat(task.Features))
		if err != nil {
			return nil, err
		}
		c.rules, c.file = rules, file
	}
	return c.file, nil
}

// decode returns a copy that the extractor may change.
func (c *schemaCache) decode(file []byte) (*ruleset.RuleSet, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rules == nil || !bytes.Equal(file, c.file) {
		rules, err := ruleset.Parse(file)
		if err != nil {
			return nil, err
		}
		c.rules, c.file = rules, file
	}
	return c.rules.Clone(), nil
}
