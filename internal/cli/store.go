package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/host"
	"github.com/kbd/kbd/internal/store"
	"github.com/kbd/kbd/internal/wholefile"
)

func (a *app) storeCommand() *cobra.Command {
	return commandGroup("store", "Back up, restore or move a server's worlds and libraries", a.backupCommand(), a.restoreCommand(), a.moveCommand())
}

// A storePlace is a running server, or else the data folder's store.
type storePlace struct{ server string }

const storePlaceHelp = `
With --server it goes through a running server, whose key it takes from KBD_KEY.
Without, it opens the data folder's store, which no server may be using.`

func (p *storePlace) add(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&p.server, "server", "", "the `URL` of a running server, such as http://127.0.0.1:7420")
	return cmd
}

func (p *storePlace) client() *api.Client {
	key, _, _ := strings.Cut(os.Getenv("KBD_KEY"), ",")
	return &api.Client{URL: p.server, Key: strings.TrimSpace(key)}
}

func commandLog(cmd *cobra.Command) *slog.Logger {
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
}

// openStore opens the data folder's store. whileInUse is the advice if a server has it.
func (a *app) openStore(cmd *cobra.Command, mustExist bool, whileInUse string) (store.Store, error) {
	dir, err := a.dataDir()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(worldsDir(dir)); mustExist && err != nil {
		return nil, fmt.Errorf("there is no store of worlds in %s; name the server's data folder with --data", dir)
	}
	s, err := store.OpenBadger(worldsDir(dir), commandLog(cmd))
	if errors.Is(err, store.ErrInUse) {
		err = fmt.Errorf("%w; %s", err, whileInUse)
	}
	return s, err
}

func (a *app) reportStored(cmd *cobra.Command, verb string, n api.Restored) error {
	if a.json {
		return printJSON(cmd.OutOrStdout(), n)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s worlds: %d, libraries: %d, corrections: %d\n", verb, n.Worlds, n.Libraries, n.Corrections)
	return err
}

func (a *app) backupCommand() *cobra.Command {
	var place storePlace
	return place.add(&cobra.Command{
		Use:   "backup FILE",
		Short: "Write every world and library to a file",
		Long:  "Write every world and library to a file, which appears only once it is whole.\n" + storePlaceHelp,
		Args:  argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			n, err := writeBackup(args[0], func(out io.Writer) error {
				if place.server != "" {
					return place.client().Backup(cmd.Context(), out)
				}
				s, err := a.openStore(cmd, true, "go through it with --server URL")
				if err != nil {
					return err
				}
				return errors.Join(host.Backup(cmd.Context(), s, out), s.Close())
			})
			if err != nil {
				return err
			}
			return a.reportStored(cmd, "Backed up", n)
		},
	})
}

// writeBackup reads the new backup through before it replaces what is at the path.
func writeBackup(path string, write func(io.Writer) error) (n api.Restored, _ error) {
	err := wholefile.Write(path, 0o600, func(draft *os.File) error {
		if err := write(draft); err != nil {
			return err
		}
		if _, err := draft.Seek(0, io.SeekStart); err != nil {
			return fmt.Errorf("a backup is read back before it counts, so it needs a plain file: %w", err)
		}
		held, err := host.CheckBackup(draft)
		n = api.Restored(held)
		return err
	})
	return n, err
}

func (a *app) restoreCommand() *cobra.Command {
	var place storePlace
	return place.add(&cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup's worlds and libraries back",
		Long:  "Put a backup's worlds and libraries in place of any with their names, and leave\nthe others. A damaged backup changes nothing.\n" + storePlaceHelp,
		Args:  argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			var n api.Restored
			if place.server != "" {
				n, err = place.client().Restore(cmd.Context(), file)
			} else {
				n, err = a.restoreToFolder(cmd, file)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return a.reportStored(cmd, "Restored", n)
		},
	})
}

func (a *app) restoreToFolder(cmd *cobra.Command, backup io.ReadSeeker) (api.Restored, error) {
	s, err := a.openStore(cmd, false, "go through it with --server URL")
	if err != nil {
		return api.Restored{}, err
	}
	h := host.Open(host.Config{Store: s, Still: true, Log: commandLog(cmd), Limits: host.Limits{Worlds: 1_000_000}})
	n, err := h.Restore(cmd.Context(), backup)
	return api.Restored(n), errors.Join(err, h.Close())
}

func (a *app) moveCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "move --redis URL",
		Short: "Put the data folder's worlds, libraries and corrections into Redis",
		Long: `Put the data folder's worlds, libraries and corrections into Redis. Stop the
folder's server first; nodes on that Redis may be running. Event cursors and
idempotency keys stay good. The folder is left as it is, and so is a world or a
library of the same name in Redis, in which case the exit code is 1.`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if address = cmp.Or(address, os.Getenv("KBD_REDIS")); address == "" {
				return errors.New("name the Redis with --redis URL, or KBD_REDIS")
			}
			from, err := a.openStore(cmd, true, "stop that server first")
			if err != nil {
				return err
			}
			defer from.Close()
			to, err := store.OpenRedis(cmd.Context(), address, commandLog(cmd))
			if err != nil {
				return err
			}
			defer to.Close()
			return a.move(cmd, to, from)
		},
	}
	cmd.Flags().StringVar(&address, "redis", "", "the `URL` of a Redis, or of a node of a Redis Cluster (default $KBD_REDIS)")
	return cmd
}

func (a *app) move(cmd *cobra.Command, to, from store.Store) error {
	ctx := cmd.Context()
	dir, err := a.dataDir()
	if err != nil {
		return err
	}
	inFile, err := affordance.LoadCorrections(cmp.Or(os.Getenv("KBD_CORRECTIONS"), filepath.Join(dir, "corrections.txt")))
	if err != nil {
		return err
	}
	var corrections [][]string
	for _, c := range inFile {
		corrections = append(corrections, c.Fields())
	}
	inStore, err := host.StoredCorrections(ctx, from)
	if err != nil {
		return err
	}
	corrections = append(corrections, inStore...)
	copied, err := store.Copy(ctx, to, from)
	if err == nil {
		err = host.AddCorrections(ctx, to, corrections...)
	}
	if err == nil {
		err = a.reportStored(cmd, "Moved", api.Restored{Worlds: copied.Worlds, Libraries: copied.Libraries, Corrections: len(corrections)})
	}
	for _, name := range copied.Taken {
		cmd.PrintErrf("Redis has a %s already, and keeps it.\n", name)
		err = cmp.Or(err, errNo)
	}
	return err
}
