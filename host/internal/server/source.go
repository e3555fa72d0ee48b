package server

import (
	"context"
	"sync/atomic"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// A source is a rule file that the server follows.
type source struct {
	role    string // "rules" or "shadow"
	watcher *eval.Watcher
	current atomic.Pointer[model]

	failed            atomic.Pointer[string] // why the file is not the one in use
	reloads, failures atomic.Uint64
}

func follow(ctx context.Context, config Config, role, path string) (*source, error) {
	s := &source{role: role}
	options := eval.WatchOptions{Interval: config.Watch}
	if config.AbsentIsMissing {
		options.Options = append(options.Options, eval.AbsentIsMissing())
	}
	options.Accept = func(engine *eval.Engine) error {
		s.current.Store(newModel(engine, s.current.Load()))
		if notice := scoring.StaleNotice(engine.Rules()); notice != "" {
			config.Log.Warn(config.Spell(notice), "file", path)
		}
		return nil
	}
	options.OnReload = func(engine *eval.Engine, err error) {
		if err != nil {
			s.failed.Store(new(err.Error()))
			s.failures.Add(1)
			config.Log.Error("kept the last good rules", "file", path, "version", engine.Version(), "error", err)
			return
		}
		s.failed.Store(nil)
		s.reloads.Add(1)
		config.Log.Info("reloaded", "file", path, "rules", len(engine.Rules().Rules), "version", engine.Version())
	}
	var err error
	s.watcher, err = eval.Watch(ctx, path, options)
	return s, err
}

// model returns the last good rules. A request asks once, so that its whole
// answer comes from one version.
func (s *source) model() *model { return s.current.Load() }

// failure says why the file as it now stands is not in use, or nothing.
func (s *source) failure() string {
	if why := s.failed.Load(); why != nil {
		return *why
	}
	return ""
}
