package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kbd/kbd/internal/server"
)

func (a *app) serveCommand() *cobra.Command {
	var addr string
	var config server.Config
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the HTTP API",
		Long: `Serve the HTTP API, which /openapi.json describes. New imports and edited facts
are picked up while it runs.

Every flag can be set by a variable instead: KBD_ADDR for --addr, KBD_MAX_BODY
for --max-body, and so on.`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := flagsFromEnvironment(cmd.Flags()); err != nil {
				return err
			}
			if config.MaxBody < 1 {
				return fmt.Errorf("--max-body is %d, and must be at least 1", config.MaxBody)
			}
			if config.DataDir, err = a.dataDir(); err != nil {
				return err
			}
			config.Facts = factFiles()
			config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			return a.serve(cmd, addr, config)
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:7420", "the `host:port` to listen on; port 0 picks a free one")
	cmd.Flags().StringSliceVar(&config.Origins, "allow-origin", nil, "let web pages of this `origin` call the server")
	cmd.Flags().Int64Var(&config.MaxBody, "max-body", server.DefaultMaxBody, "the most `bytes` in a request's body")
	return cmd
}

func (a *app) serve(cmd *cobra.Command, addr string, config server.Config) (err error) {
	// To net.Listen, an empty address means every interface.
	if _, port, err := net.SplitHostPort(addr); err != nil || port == "" {
		return fmt.Errorf("--addr is %q: write a host and a port, as in 127.0.0.1:7420", addr)
	}
	s, err := server.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	l, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer l.Close()
	if tcp, ok := l.Addr().(*net.TCPAddr); ok && !tcp.IP.IsLoopback() {
		config.Log.Warn("other machines can reach this server, and it asks for no key", "addr", tcp)
	}
	url := "http://" + l.Addr().String()
	if a.json {
		err = printJSON(cmd.OutOrStdout(), map[string]string{"url": url})
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "listening on", url)
	}
	if err != nil {
		return err
	}
	return s.Serve(cmd.Context(), l)
}

// flagsFromEnvironment gives each flag that wasn't set the value of its KBD_ variable.
func flagsFromEnvironment(flags *pflag.FlagSet) error {
	var errs []error
	flags.VisitAll(func(f *pflag.Flag) {
		name := "KBD_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !f.Changed {
			if err := flags.Set(f.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, err))
			}
		}
	})
	return errors.Join(errs...)
}
