package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc"
)

// Plugins starts plugin programs as they are asked for, each at most once, and
// ends them together. The zero value is ready, and is for one goroutine; what it
// returns may be called from several. A context limits only the start.
type Plugins struct {
	Dir     string                 // a folder to search first; may be empty
	running map[string]*rpc.Plugin // by the path of the program
}

// Extractor returns the named extractor. The rules that it returns are valid.
func (p *Plugins) Extractor(ctx context.Context, name string) (plugins.Extractor, error) {
	plugin, i, err := p.start(ctx, extractorRole, name)
	if err != nil {
		return nil, err
	}
	return plugin.Extractors[i], nil
}

// Exporter returns the exporter of a format.
func (p *Plugins) Exporter(ctx context.Context, format string) (plugins.Exporter, error) {
	plugin, i, err := p.start(ctx, exporterRole, format)
	if err != nil {
		return nil, err
	}
	return plugin.Exporters[i], nil
}

// Close ends the processes.
func (p *Plugins) Close() {
	for _, plugin := range p.running {
		plugin.Close()
	}
}

// start returns the plugin that offers the name, and the name's index in it.
func (p *Plugins) start(ctx context.Context, r role, name string) (*rpc.Plugin, int, error) {
	program, err := r.find(name, p.Dir)
	if err != nil {
		return nil, 0, err
	}
	plugin, err := p.launch(ctx, program)
	if err != nil {
		return nil, 0, err
	}
	i := slices.Index(r.names(plugin.Set), name)
	if i < 0 {
		return nil, 0, fmt.Errorf("plugin %s has no %s called %s; it offers %s", program.Path, r, name, offers(plugin.Set))
	}
	return plugin, i, nil
}

func (p *Plugins) launch(ctx context.Context, program rpc.Program) (*rpc.Plugin, error) {
	if p.running == nil {
		p.running = map[string]*rpc.Plugin{}
	}
	if p.running[program.Path] == nil {
		plugin, err := rpc.Launch(ctx, program)
		if err != nil {
			return nil, err
		}
		p.running[program.Path] = plugin
	}
	return p.running[program.Path], nil
}

func offers(set plugins.Set) string {
	var offered []string
	for _, r := range []role{extractorRole, exporterRole} {
		for _, name := range r.names(set) {
			offered = append(offered, fmt.Sprintf("the %s %s", r, name))
		}
	}
	if offered == nil {
		return "nothing"
	}
	return strings.Join(offered, ", ")
}
