package host_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/neurorule/nrhost/"

// list returns a field of `go list`, such as Imports, for each of the module's
// packages. The module's own paths are relative to its root.
func list(t *testing.T, field string) map[string][]string {
	t.Helper()
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(output), module, "")) {
		paths := strings.Fields(line)
		packages[paths[0]] = paths[1:]
	}
	return packages
}

func under(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

func TestImportsRunOneWay(t *testing.T) {
	importers := map[string][]string{
		"host":                           {"host", "bench", "examples"},
		"plugins":                        {"host", "plugins", "bench", "examples"},
		"plugins/rpc":                    {"host", "plugins/rpc", "plugins/plugintest", "bench", "examples"},
		"plugins/neurorule":              {"host/nrhost", "plugins/neurorule", "bench"},
		"plugins/exporters":              {"host/nrhost", "plugins/exporters", "bench"},
		"github.com/hashicorp/go-plugin": {"plugins/rpc"},
		"google.golang.org/grpc":         {"plugins/rpc"},
		"gopkg.in/yaml.v3":               {"ruleset"},
	}
	seen := map[string]bool{}
	for pkg, imports := range list(t, "Imports") {
		for _, path := range imports {
			for root, allowed := range importers {
				if !under(path, root) {
					continue
				}
				seen[root] = true
				// The protocol offers plugins the rules as the json format writes them.
				if !under(pkg, allowed...) && (pkg != "plugins/rpc" || path != "plugins/exporters/rulejson") {
					t.Errorf("%s imports %s, which is only for %v", pkg, path, allowed)
				}
			}
		}
	}
	if !seen["plugins/rpc"] || !seen["github.com/hashicorp/go-plugin"] {
		t.Errorf("the listing shows only %v", seen)
	}
}

func TestLibrariesBringOnlyExprAndYAML(t *testing.T) {
	dependencies := list(t, "Deps")
	for _, pkg := range []string{"ruleset", "ruleset/eval", "ruleset/analysis", "plugins"} {
		if len(dependencies[pkg]) == 0 {
			t.Errorf("%s is not listed", pkg)
		}
		for _, path := range dependencies[pkg] {
			domain, _, _ := strings.Cut(path, "/")
			if strings.Contains(domain, ".") && !under(path, "github.com/expr-lang/expr", "gopkg.in/yaml.v3") {
				t.Errorf("%s links %s", pkg, path)
			}
		}
	}
}
