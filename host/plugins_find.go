package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc"
)

const (
	programPrefix = "nrhost-plugin-"
	serveArgument = "__plugin"
)

// embedded is what this program serves when it starts itself again.
var embedded plugins.Set

// Embed makes set the built-in plugins, and belongs at the top of main. To use
// one, the program starts itself again with a hidden argument; in that process
// Embed serves the set and does not return.
func Embed(set plugins.Set) {
	if len(os.Args) == 2 && os.Args[1] == serveArgument {
		// The ballast is never touched, so it takes no memory. It spares a small heap
		// the collections that would otherwise come every few megabytes.
		ballast := make([]byte, 12<<20)
		rpc.Serve(set)
		runtime.KeepAlive(ballast)
	}
	embedded = set
}

// A role is one of the two kinds of plugin, under the name that users know.
type role string

const (
	extractorRole role = "extractor"
	exporterRole  role = "format"
)

func (r role) names(set plugins.Set) []string {
	var names []string
	if r == extractorRole {
		for _, extractor := range set.Extractors {
			names = append(names, extractor.Describe().Name)
		}
		return names
	}
	for _, exporter := range set.Exporters {
		names = append(names, exporter.Describe().Name)
	}
	return names
}

// ExtractorNames returns the names that [Plugins.Extractor] may accept. It starts
// nothing, so it lists every third-party program, whatever that offers.
func ExtractorNames(pluginDir string) []string { return extractorRole.candidates(pluginDir) }

// FormatNames is [ExtractorNames] for [Plugins.Exporter].
func FormatNames(pluginDir string) []string { return exporterRole.candidates(pluginDir) }

func (r role) candidates(pluginDir string) []string {
	names := r.names(embedded)
	for _, name := range programNames(pluginDir) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// find returns the program for a name. One in pluginDir comes before a built-in
// plugin, and that before one on PATH.
func (r role) find(name, pluginDir string) (rpc.Program, error) {
	if err := checkPluginDir(pluginDir); err != nil {
		return rpc.Program{}, err
	}
	if path := programIn(name, pluginDir); path != "" {
		return rpc.Program{Path: path}, nil
	}
	if slices.Contains(r.names(embedded), name) {
		return self()
	}
	if path := programIn(name, pathDirs()...); path != "" {
		return rpc.Program{Path: path}, nil
	}
	if path := filepath.Join(pluginDir, programPrefix+name); pluginDir != "" && rpc.ValidName(name) {
		if _, err := os.Lstat(path); err == nil {
			return rpc.Program{}, fmt.Errorf("plugin %s is not an executable file", path)
		}
	}
	known := r.candidates(pluginDir)
	return rpc.Program{}, fmt.Errorf("unknown %s %q%s\nchoose from %s, or put a program called %sNAME in %s or on PATH",
		r, name, phrase.DidYouMean(name, known), strings.Join(known, ", "), programPrefix, setting.PluginDir)
}

func self() (rpc.Program, error) {
	path, err := os.Executable()
	return rpc.Program{Path: path, Args: []string{serveArgument}}, err
}

func checkPluginDir(dir string) error {
	if dir == "" {
		return nil
	}
	if _, err := os.ReadDir(dir); err != nil {
		return fmt.Errorf("%s: %w", setting.PluginDir, err)
	}
	return nil
}

// pathDirs leaves out relative entries, which would find programs in whatever
// folder the user happens to be in.
func pathDirs() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// programIn returns the path of the named plugin in the first folder that has it.
func programIn(name string, dirs ...string) string {
	if !rpc.ValidName(name) {
		return ""
	}
	for _, dir := range dirs {
		path, err := filepath.Abs(filepath.Join(dir, programPrefix+name))
		if dir == "" || err != nil {
			continue
		}
		if program, err := exec.LookPath(path); err == nil {
			return program
		}
	}
	return ""
}

// programNames returns the sorted names of the third-party plugins.
func programNames(pluginDir string) []string {
	var names []string
	for _, dir := range append(pathDirs(), pluginDir) {
		entries, _ := os.ReadDir(dir) // PATH often names folders that are not there
		for _, entry := range entries {
			name, found := strings.CutPrefix(entry.Name(), programPrefix)
			if runtime.GOOS == "windows" {
				name = strings.TrimSuffix(name, filepath.Ext(name))
			}
			if found && programIn(name, dir) != "" {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
