package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/server"
)

type serveOptions struct {
	server.Config
	tokenFile string
	asJSON    bool
}

func newServe() *cobra.Command {
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Decide records over HTTP",
		Long: `Decide records over HTTP. Open the address in a browser to try one.

The rule file is reloaded when it changes, and on SIGHUP. While it is broken,
the last good rules stay in use. An address that other machines can reach needs
a token, from --token-file or NRHOST_TOKEN.`,
		Example: `  nrhost serve --rules loans.rules.yaml
  curl localhost:8080/v1/decide -d '{"age": 41, "Yearly income": null, "job": "clerk"}'

  nrhost serve --rules live.yaml --shadow candidate.yaml
  nrhost serve --rules live.yaml --listen :8443 --token-file token --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return serve(cmd, options) },
	}
	addRulesFlag(cmd, &options.Rules)
	flags := cmd.Flags()
	flags.StringVar(&options.Shadow, "shadow", "", "a candidate rule `file`; metrics count where it would decide differently")
	flags.DurationVar(&options.Watch, "watch", time.Second, "how often to look for changed rules; 0 reloads only on SIGHUP")
	flags.BoolVar(&options.AbsentIsMissing, "absent-is-missing", false, "take an absent key as a missing value, not an error")
	flags.StringVar(&options.Listen, "listen", server.DefaultListen, "the `address` to listen on; port 0 picks a free one")
	flags.StringVar(&options.tokenFile, "token-file", "", "a `file` with the bearer token that callers must send")
	flags.BoolVar(&options.NoAuth, "no-auth", false, "serve other machines without a token")
	flags.StringSliceVar(&options.AllowHosts, "allow-host", nil, "host `names` to answer to, besides localhost and IP addresses")
	flags.StringVar(&options.TLSCert, "tls-cert", "", "the certificate chain, as a PEM `file`")
	flags.StringVar(&options.TLSKey, "tls-key", "", "the certificate's key, as a PEM `file`")
	flags.Int64Var(&options.MaxBody, "max-body", server.DefaultMaxBody, "the most `bytes` in a request's body")
	flags.IntVar(&options.MaxBatch, "max-batch", server.DefaultMaxBatch, "the most `records` in a request")
	flags.Int64Var(&options.MaxInFlight, "max-in-flight", server.DefaultMaxInFlight, "the most `bytes` that large requests and their answers hold at once")
	flags.DurationVar(&options.Timeout, "timeout", server.DefaultTimeout, "how long a request may take to arrive")
	flags.DurationVar(&options.Drain, "drain", 0, "how long to keep serving, with /readyz failing, after SIGTERM")
	flags.BoolVar(&options.LogRequests, "log-requests", false, "log each request's route, status and time, but no values")
	flags.BoolVar(&options.asJSON, "json", false, "write the log as JSON lines")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cobra.CheckErr(cmd.MarkFlagFilename("shadow", "yaml", "yml"))
	cobra.CheckErr(cmd.MarkFlagFilename("tls-cert", "pem", "crt"))
	cobra.CheckErr(cmd.MarkFlagFilename("tls-key", "pem", "key"))
	return cmd
}

func serve(cmd *cobra.Command, options serveOptions) error {
	config, err := options.config()
	if err != nil {
		return err
	}
	config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	if options.asJSON {
		config.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
	}
	// The live heap is tiny, so the collector would run very often. These bytes
	// are never touched, and unlike a higher GOGC do not multiply a large heap.
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	service, err := server.Open(cmd.Context(), config)
	if err != nil {
		return err
	}
	go func() {
		for range hangups {
			service.Reload()
		}
	}()
	return service.Serve(cmd.Context())
}

func (o serveOptions) config() (server.Config, error) {
	config := o.Config
	config.Spell = spellFlags
	switch {
	case o.Rules == standardStream || o.Shadow == standardStream:
		return config, errors.New("serve reloads its rules, so they must be in a file, not on stdin")
	case o.MaxBody <= 0 || o.MaxBatch <= 0 || o.MaxInFlight <= 0 || o.Timeout <= 0:
		return config, errors.New("--max-body, --max-batch, --max-in-flight and --timeout must be above 0")
	case o.Watch < 0 || o.Drain < 0:
		return config, errors.New("--watch and --drain cannot be negative")
	case o.Watch == 0:
		config.Watch = -1
	}
	origin := "NRHOST_TOKEN"
	token, wanted := os.LookupEnv(origin)
	if o.tokenFile != "" {
		data, err := os.ReadFile(o.tokenFile)
		if err != nil {
			return config, err
		}
		origin, token, wanted = o.tokenFile, string(data), true
	}
	// A secret that failed to arrive must not leave the service open.
	config.Token = strings.TrimSpace(strings.TrimPrefix(token, "\ufeff"))
	if wanted && config.Token == "" {
		return config, fmt.Errorf("%s is empty; it must hold the token", origin)
	}
	return config, nil
}
