package rpc

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc/internal/wire"
	"github.com/neurorule/nrhost/ruleset"
)

// server is the plugin's side of the three calls.
type server struct {
	schemas schemaCache
	wire.UnimplementedPluginServer
	set       plugins.Set
	connected func()
}

func (s *server) Describe(context.Context, *wire.DescribeRequest) (*wire.Description, error) {
	s.connected()
	return &wire.Description{
		Extractors: each(s.set.Extractors, func(e plugins.Extractor) *wire.Info { return encodeInfo(e.Describe()) }),
		Exporters:  each(s.set.Exporters, func(e plugins.Exporter) *wire.ExporterInfo { return encodeExporterInfo(e.Describe()) }),
	}, nil
}

func (s *server) Extract(stream wire.Plugin_ExtractServer) error {
	return encodeError(s.extract(stream))
}

func (s *server) extract(stream wire.Plugin_ExtractServer) error {
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	name := request.GetTask().GetExtractor()
	i := slices.IndexFunc(s.set.Extractors, func(e plugins.Extractor) bool { return e.Describe().Name == name })
	if i < 0 {
		return fmt.Errorf("no extractor is called %q", name)
	}
	task, err := decodeTask(request.GetTask(), &s.schemas)
	if err != nil {
		return err
	}
	for cells := cellsOf(task); cells.remain(); {
		if err := stream.RecvMsg(cells); err != nil {
			return fmt.Errorf("receiving the table: %w", err)
		}
	}
	result, err := s.set.Extractors[i].Extract(stream.Context(), task, func(p plugins.Progress) {
		progress := &wire.Progress{Stage: validText(p.Stage), Done: p.Done}
		_ = stream.Send(&wire.ExtractResponse{Event: &wire.ExtractResponse_Progress{Progress: progress}}) // a failure cancels the context
	})
	if err != nil {
		return err
	}
	message, err := encodeResult(result)
	if err != nil {
		return err
	}
	return stream.Send(&wire.ExtractResponse{Event: &wire.ExtractResponse_Result{Result: message}})
}

func (s *server) Export(ctx context.Context, request *wire.ExportRequest) (*wire.ExportResponse, error) {
	response, err := s.export(ctx, request)
	return response, encodeError(err)
}

func (s *server) export(ctx context.Context, request *wire.ExportRequest) (*wire.ExportResponse, error) {
	i := slices.IndexFunc(s.set.Exporters, func(e plugins.Exporter) bool { return e.Describe().Name == request.Exporter })
	if i < 0 {
		return nil, fmt.Errorf("no exporter is called %q", request.Exporter)
	}
	rules, err := ruleset.Parse(request.Rules)
	if err != nil {
		return nil, err
	}
	export, err := s.set.Exporters[i].Export(ctx, rules, request.Options)
	if err != nil {
		return nil, err
	}
	if export == nil {
		return nil, errors.New("it returned no text")
	}
	return &wire.ExportResponse{Text: export.Text, Warnings: each(export.Warnings, validText)}, nil
}

func encodeError(err error) error {
	if err == nil {
		return nil
	}
	code := codes.Unknown
	if _, ok := errors.AsType[*plugins.InputError](err); ok {
		code = codes.InvalidArgument
	}
	// The message travels in a header, and an oversized one resets the stream.
	const longest = 16 << 10
	message := err.Error()
	if len(message) > longest {
		message = message[:longest] + "..."
	}
	return status.Error(code, validText(message))
}
