// Command nrhost learns if-then rules from a table, and evaluates, explains
// and exports them.
package main

import (
	"os"

	"github.com/neurorule/nrhost/host"
	"github.com/neurorule/nrhost/host/internal/cli"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters"
	"github.com/neurorule/nrhost/plugins/neurorule"
)

func main() {
	host.Embed(plugins.Set{
		Extractors: []plugins.Extractor{neurorule.Extractor{}},
		Exporters:  exporters.All(),
	})
	os.Exit(cli.Main())
}
