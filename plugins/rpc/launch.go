package rpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc/internal/wire"
)

// A Program says how to start a plugin.
type Program struct {
	Path string
	Args []string

	// Patience is how long it may take to start. Zero means 20 seconds.
	Patience time.Duration

	// ExportLimit is how long an export may take before the process is ended.
	// Zero means 30 seconds.
	ExportLimit time.Duration
}

// A Plugin is a running plugin program. Its extractors and exporters are safe
// for concurrent use. They add the defaults to the options given, check what
// comes back, and return a refusal as a [*plugins.InputError].
type Plugin struct {
	plugins.Set
	process *process
	client  *plugin.Client
	service wire.PluginClient

	exportLimit time.Duration
}

// Launch starts a plugin program and asks what it offers. The context limits
// only the start: the process runs until [Plugin.Close] or the host's death.
func Launch(ctx context.Context, program Program) (*Plugin, error) {
	patience := cmp.Or(program.Patience, 20*time.Second)
	starting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	p := &Plugin{process: newProcess(program), exportLimit: cmp.Or(program.ExportLimit, 30*time.Second)}
	p.client = plugin.NewClient(clientConfig(p.process, patience))
	spare := context.AfterFunc(starting, p.process.kill)
	err := p.connect(starting)
	if spare() && err == nil {
		return p, nil
	}
	late := starting.Err() != nil
	p.Close()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case late:
		err = fmt.Errorf("did not start within %s%s", patience, p.process.stderr.excerpt())
	}
	return nil, fmt.Errorf("plugin %s %w", program.Path, err)
}

// Close ends the process at once, and with it any call in progress.
func (p *Plugin) Close() {
	p.process.stop()
	p.client.Kill()
}

func clientConfig(child *process, patience time.Duration) *plugin.ClientConfig {
	return &plugin.ClientConfig{
		HandshakeConfig:  handshake,
		Plugins:          pluginSet(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		StartTimeout:     2 * patience, // Launch gives up first
		SkipHostEnv:      true,
		SyncStderr:       &child.stderr,
		// Windows uses a TCP port, which any local user can reach.
		AutoMTLS:         runtime.GOOS == "windows",
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent()},
		RunnerFunc: func(_ hclog.Logger, settings *exec.Cmd, socketDir string) (runner.Runner, error) {
			child.cmd.Env = append(child.cmd.Env, settings.Env...)
			child.socketDir = socketDir
			// go-plugin has just made the folder. The plugin makes it again once
			// it can clean up, so that a host killed from now on leaves nothing.
			return child, os.Remove(socketDir)
		},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.ForceCodecV2(newCodec())),
			grpc.WithStaticStreamWindowSize(windowBytes),
			grpc.WithStaticConnWindowSize(windowBytes),
			grpc.WithWriteBufferSize(bufferBytes),
			grpc.WithIdleTimeout(0), // there is no socket to dial again
			grpc.WithDisableRetry(),
		},
	}
}

// socketParent returns a folder in which a socket's path fits both the 104
// bytes of macOS and the handshake's line.
func socketParent() string {
	const longest = 60
	dir := os.TempDir()
	if _, err := os.Stat(dir); runtime.GOOS != "windows" && (err != nil || len(dir) > longest || strings.ContainsAny(dir, "|\n")) {
		return "/tmp"
	}
	return dir
}

// connect's errors continue the name of the plugin.
func (p *Plugin) connect(ctx context.Context) error {
	protocol, err := p.client.Client()
	if err != nil {
		return p.startError(err)
	}
	service, err := protocol.Dispense("nrhost")
	if err != nil {
		return p.startError(err)
	}
	p.service = service.(wire.PluginClient)
	description, err := p.service.Describe(ctx, &wire.DescribeRequest{})
	if err != nil {
		return p.startError(err)
	}
	// The connection outlives the socket's name, so nothing is left to clean up.
	_ = os.RemoveAll(p.process.socketDir)

	for _, message := range description.Extractors {
		info := decodeInfo(message)
		if err := checkInfo(info); err != nil {
			return err
		}
		p.Extractors = append(p.Extractors, &extractor{plugin: p, info: info})
	}
	for _, message := range description.Exporters {
		info := decodeExporterInfo(message)
		if err := checkExporterInfo(info); err != nil {
			return err
		}
		p.Exporters = append(p.Exporters, &exporter{p, info, message.WantsJson})
	}
	return nil
}

// startError replaces go-plugin's guesses with what the process did.
func (p *Plugin) startError(err error) error {
	p.process.stop()
	if p.process.cmd.ProcessState == nil {
		return fmt.Errorf("cannot be started: %w", err)
	}
	stderr := p.process.stderr.excerpt()
	line := p.process.stdout.text()
	if !p.process.stdout.ended && line == "" {
		return fmt.Errorf("ended as it started (%s)%s", p.process.cmd.ProcessState, stderr)
	}
	fields := strings.Split(line, "|")
	if len(fields) < 4 {
		return fmt.Errorf("printed %.200q on stdout, where nrhost expects the handshake; a plugin must print only on stderr%s", line, stderr)
	}
	if version, _ := strconv.Atoi(fields[1]); version != Protocol {
		older := "the plugin"
		if version > Protocol {
			older = "nrhost"
		}
		return fmt.Errorf("speaks protocol %d, but this nrhost speaks protocol %d; upgrade %s", version, Protocol, older)
	}
	return errors.New("did not answer: " + err.Error() + stderr)
}
