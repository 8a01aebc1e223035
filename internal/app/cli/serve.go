package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/version"
	"github.com/kbd/kbd/internal/base/memory"
)

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the HTTP API and the editor",
		Long: `Serve the HTTP API, with its reference at /docs and the editor at /. New imports
and edited facts are picked up while it runs.

Every flag can be set by a variable instead: KBD_ADDR for --addr, KBD_MAX_BODY
for --max-body, and so on, with commas between several values. Give keys that way
or in a file, since other users of a machine can see a command's arguments.`,
		Example: `  kbd serve
  kbd serve --watch level.yaml
  kbd serve --addr :7420 --key-file keys.txt --tls-cert cert.pem --tls-key key.pem
  kbd serve --child`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := f.settle(cmd); err != nil {
				return err
			}
			if f.config.DataDir, err = a.dataDir(); err != nil {
				return err
			}
			f.config.Facts = factFiles()
			return a.serve(cmd, &f)
		},
	}
	f.add(cmd.Flags())
	return cmd
}

func (a *app) serve(cmd *cobra.Command, f *serveFlags) (err error) {
	// Losing the log's reader is no reason to stop in the middle of a request.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := context.WithCancelCause(cmd.Context())
	defer stop(nil)
	if f.child || f.parent != 0 {
		if err := followParent(ctx, f.parent, stop); err != nil {
			return err
		}
	}
	defer memory.SetLimit(f.memoryBudget())()
	l, err := f.listen()
	if err != nil {
		return err
	}
	defer l.Close()
	if f.config.Hosting, err = f.hosting.open(ctx, f.config.DataDir, f.config.Log); err != nil {
		return err
	}
	s, err := server.New(f.config)
	if err != nil {
		_ = f.config.Hosting.Store.Close() // The server may have.
		return err
	}
	log := f.config.Log
	defer func() {
		if err = errors.Join(err, s.Close()); err == nil {
			log.Info("stopped", "cause", context.Cause(ctx))
		}
	}()
	for _, risk := range f.risks(l.Addr()) {
		log.Warn("unsafe setting", "flag", risk.flag, "risk", risk.what)
	}
	withdraw, err := f.announce(cmd.OutOrStdout(), l.Addr(), a.json)
	if err != nil {
		return err
	}
	defer withdraw()
	build := version.Read()
	log.Info("started", "version", build.Version, "commit", build.Commit, "address", l.Addr().String())
	return s.Serve(ctx, l)
}

// listen refuses an address before it opens it, so that no unguarded port is ever open.
func (f *serveFlags) listen() (net.Listener, error) {
	// To package net, an empty address means every interface.
	if _, port, err := net.SplitHostPort(f.addr); err != nil || port == "" {
		return nil, fmt.Errorf("--addr is %q: write a host and a port, as in 127.0.0.1:7420", f.addr)
	}
	addr, err := net.ResolveTCPAddr("tcp", f.addr)
	if err != nil {
		return nil, fmt.Errorf("--addr is %q: %w", f.addr, err)
	}
	if server.Exposed(addr) && !f.config.HasKeys() && !f.allowNoKey {
		return nil, fmt.Errorf("other machines can reach %s, so it needs a key: set KBD_KEY or --key-file, or let anyone in with --allow-no-key", f.addr)
	}
	l, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	return l, nil
}
