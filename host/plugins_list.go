package host

import (
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc"
)

// A Catalog lists the plugins that can be used, the built-in ones first.
type Catalog struct {
	Extractors []FoundExtractor `json:"extractors"`
	Exporters  []FoundExporter  `json:"exporters"`
	Problems   []string         `json:"problems"` // why a program that was found is not listed
}

// A FoundExtractor is an extractor and its program, which is empty if built in.
type FoundExtractor struct {
	plugins.Info
	Program string `json:"program,omitempty"`
}

// A FoundExporter is an exporter and its program, which is empty if built in.
type FoundExporter struct {
	plugins.ExporterInfo
	Program string `json:"program,omitempty"`
}

// ListPlugins starts every plugin that it finds, and asks what it offers.
func ListPlugins(ctx context.Context, pluginDir string) (*Catalog, error) {
	if err := checkPluginDir(pluginDir); err != nil {
		return nil, err
	}
	var running Plugins
	defer running.Close()
	catalog := &Catalog{Extractors: []FoundExtractor{}, Exporters: []FoundExporter{}, Problems: []string{}}
	builtIn := slices.Concat(extractorRole.names(embedded), exporterRole.names(embedded))
	for _, name := range builtIn {
		if programIn(name, pluginDir) != "" {
			continue
		}
		program, err := self()
		if err != nil {
			return nil, err
		}
		plugin, err := running.launch(ctx, program)
		if err != nil {
			return nil, err
		}
		catalog.add(plugin.Set, name, "")
	}
	for _, name := range programNames(pluginDir) {
		path := programIn(name, append([]string{pluginDir}, pathDirs()...)...)
		if slices.Contains(builtIn, name) && programIn(name, pluginDir) == "" {
			catalog.Problems = append(catalog.Problems, fmt.Sprintf("plugin %s is hidden by the built-in %s; to use it, give its folder as %s", path, name, setting.PluginDir))
		} else if plugin, err := running.launch(ctx, rpc.Program{Path: path}); err != nil {
			catalog.Problems = append(catalog.Problems, err.Error())
		} else if !catalog.add(plugin.Set, name, path) {
			catalog.Problems = append(catalog.Problems, fmt.Sprintf("plugin %s has nothing called %s; it offers %s", path, name, offers(plugin.Set)))
		}
	}
	return catalog, ctx.Err()
}

// add lists what the set offers under a name, and reports whether it does.
func (c *Catalog) add(set plugins.Set, name, program string) (found bool) {
	if i := slices.Index(extractorRole.names(set), name); i >= 0 {
		c.Extractors, found = append(c.Extractors, FoundExtractor{listed(set.Extractors[i].Describe()), program}), true
	}
	if i := slices.Index(exporterRole.names(set), name); i >= 0 {
		info := set.Exporters[i].Describe()
		info.Info = listed(info.Info)
		c.Exporters, found = append(c.Exporters, FoundExporter{info, program}), true
	}
	return found
}

// listed makes a lack of options [] in JSON, not null.
func listed(info plugins.Info) plugins.Info {
	info.Options = append([]plugins.Option{}, info.Options...)
	return info
}
