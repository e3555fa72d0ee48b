package enginetest

import (
	"os"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/testrig"
)

func startPostgres(args ...string) func(*testing.T) runner {
	return func(t *testing.T) runner {
		run := python("sql_driver.py", append([]string{"postgres"}, args...)...)(t)
		_, env := testrig.StartPostgres(t, "")
		// The last two would lead to another server.
		for _, variable := range append(env, "PGHOSTADDR=", "PGSERVICE=") {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
			if value == "" {
				check(t, os.Unsetenv(name))
			}
		}
		return run
	}
}
