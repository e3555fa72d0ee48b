package rpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/rulejson"
	"github.com/neurorule/nrhost/plugins/rpc/internal/wire"
	"github.com/neurorule/nrhost/ruleset"
)

// extractor is the host's side of an extractor. The rules that it returns are
// valid, and have the task's own target and features.
type extractor struct {
	plugin  *Plugin
	info    plugins.Info
	schemas schemaCache
}

func (e *extractor) Describe() plugins.Info { return e.info }

func (e *extractor) Extract(ctx context.Context, task *plugins.Task, progress func(plugins.Progress)) (*plugins.Result, error) {
	options, err := e.info.Resolve(task.Options)
	if err != nil {
		return nil, err
	}
	header, err := encodeTask(task, &e.schemas)
	if err != nil {
		return nil, err
	}
	header.Extractor, header.Options = e.info.Name, options
	message, err := e.call(ctx, header, cellsOf(task), progress)
	if err != nil {
		return nil, e.plugin.callError(ctx, e.info.Name, err)
	}
	result, err := decodeResult(message, task)
	if err != nil {
		return nil, fmt.Errorf("plugin %s returned %w", e.info.Name, err)
	}
	return result, nil
}

func (e *extractor) call(ctx context.Context, header *wire.Task, cells *cells, progress func(plugins.Progress)) (*wire.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := e.plugin.service.Extract(ctx)
	if err != nil {
		return nil, err
	}
	// Sending runs beside receiving, or a plugin that reports progress while
	// it reads could block both sides. Recv reports what made a send fail.
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		err := stream.Send(&wire.ExtractRequest{Part: &wire.ExtractRequest_Task{Task: header}})
		for err == nil && cells.remain() {
			err = stream.SendMsg(cells)
		}
		_ = stream.CloseSend()
	}()
	defer func() {
		cancel()
		<-sent
	}()
	for {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it ended without a result")
		} else if err != nil {
			return nil, err
		}
		if result := response.GetResult(); result != nil {
			return result, nil
		}
		if p := response.GetProgress(); p != nil && progress != nil && p.Done >= 0 {
			progress(plugins.Progress{Stage: phrase.Printable(p.Stage), Done: min(p.Done, 1)})
		}
	}
}

// exporter is the host's side of an exporter.
type exporter struct {
	plugin    *Plugin
	info      plugins.ExporterInfo
	wantsJSON bool
}

func (e *exporter) Describe() plugins.ExporterInfo { return e.info }

func (e *exporter) Export(ctx context.Context, rules *ruleset.RuleSet, options plugins.Values) (*plugins.Export, error) {
	request, err := e.request(rules, options)
	if err != nil {
		return nil, err
	}
	hung := time.AfterFunc(e.plugin.exportLimit, e.plugin.process.kill)
	response, err := e.plugin.service.Export(ctx, request)
	if !hung.Stop() {
		return nil, fmt.Errorf("plugin %s was stopped, as it gave no export within %s", e.info.Name, e.plugin.exportLimit)
	}
	if err != nil {
		return nil, e.plugin.callError(ctx, e.info.Name, err)
	}
	if len(response.Text) == 0 {
		return nil, fmt.Errorf("plugin %s returned no text", e.info.Name)
	}
	return &plugins.Export{Text: response.Text, Warnings: response.Warnings}, nil
}

func (e *exporter) request(rules *ruleset.RuleSet, options plugins.Values) (*wire.ExportRequest, error) {
	options, err := e.info.Resolve(options)
	if err != nil {
		return nil, err
	}
	if rules.Format() > e.info.RuleFormat {
		advice := "upgrade the plugin"
		if rules.Format() == 2 {
			advice += ", or generate rules with " + setting.With(setting.Formulas, "off")
		}
		return nil, plugins.Refuse("plugin %s reads rule files up to format %d, but these rules need format %d; %s", e.info.Name, e.info.RuleFormat, rules.Format(), advice)
	}
	request := &wire.ExportRequest{Exporter: e.info.Name, Options: options}
	request.Rules, err = rules.Marshal()
	if err == nil && e.wantsJSON {
		request.RulesJson, err = rulejson.Marshal(rules, nil, options[plugins.FileVersion])
	}
	return request, err
}

// callError says why a call to the named extractor or exporter failed.
func (p *Plugin) callError(ctx context.Context, name string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure := status.Convert(err)
	switch failure.Code() {
	case codes.InvalidArgument:
		return &plugins.InputError{Message: failure.Message()}
	case codes.Unavailable, codes.Canceled:
		// A crash breaks the connection a moment before the exit is known.
		select {
		case <-p.process.exited:
			return fmt.Errorf("plugin %s crashed (%s)%s", name, p.process.cmd.ProcessState, p.process.stderr.excerpt())
		case <-time.After(2 * time.Second):
		}
	}
	return fmt.Errorf("plugin %s failed: %s", name, failure.Message())
}
