package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/base/wholefile"
)

func (a *app) storeCommand() *cobra.Command {
	return commandGroup("store", "Back up, restore, salvage or move what a server keeps", a.backupCommand(), a.restoreCommand(), a.salvageCommand(), a.moveCommand())
}

// reportStored tells what went from or to a store.
func (a *app) reportStored(cmd *cobra.Command, verb string, n api.Restored, fromOrTo string, place storePlace) error {
	if a.json {
		return printJSON(cmd.OutOrStdout(), struct {
			api.Restored
			Store string `json:"store"`
		}{n, place.name})
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s worlds: %d, libraries: %d, corrections: %d, facts: %d, %s %s\n", verb, n.Worlds, n.Libraries, n.Corrections, n.Facts, fromOrTo, place)
	return err
}

func (a *app) backupCommand() *cobra.Command {
	return a.atStore(&cobra.Command{
		Use:   "backup FILE",
		Short: "Write every world, library, correction and fact to a file",
		Long: `Write every world, library, correction and fact to a file, which appears only
once it is whole, and replaces only an earlier backup.
` + storePlaceHelp,
	}, func(cmd *cobra.Command, place storePlace, path string) error {
		if err := checkReplaceable(path); err != nil {
			return err
		}
		n, err := writeBackup(path, func(out io.Writer) error {
			if place.client != nil {
				return place.client.Backup(cmd.Context(), out)
			}
			s, err := a.openStore(cmd, true, "go through it with --server URL")
			if err != nil {
				return err
			}
			return errors.Join(host.Backup(cmd.Context(), s, a.storeFiles(cmd), out), s.Close())
		})
		if err != nil {
			return err
		}
		return a.reportStored(cmd, "Backed up", n, "from", place)
	})
}

func (a *app) salvageCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "salvage FILE",
		Short: "Write what is intact in a damaged store to a backup",
		Long: `Write what is intact in the data folder's store to a new backup, and list what is
damaged or lost. It changes none of the store's files. Then move the folder
"worlds" out of the data folder, and run kbd store restore FILE.`,
		Args: argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := a.storeDir(true)
			if err != nil {
				return err
			} else if _, err := os.Lstat(args[0]); err == nil || args[0] == "-" { // An earlier backup may hold more.
				return fmt.Errorf("a salvage goes to a new file, and %s isn't one; choose another name", args[0])
			}
			s, findings, err := store.Salvage(dir)
			if err != nil {
				return fmt.Errorf("the store of worlds in %s: %w", dir, err)
			}
			for _, finding := range findings {
				cmd.PrintErrln(finding)
			}
			n, err := writeBackup(args[0], func(out io.Writer) error { return host.Backup(cmd.Context(), s, a.storeFiles(cmd), out) })
			if err != nil {
				return err
			}
			return a.reportStored(cmd, "Salvaged", n, "from", storePlace{name: dir})
		},
	}
}

// checkReplaceable lets a backup take the place of nothing, an empty file or another backup.
func checkReplaceable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // It isn't there, or else writing it fails with the cause.
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s isn't a plain file, which a backup needs", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info.Size() > 0 && !host.IsBackup(file) {
		return fmt.Errorf("%s is there already and isn't a backup, so it is left as it is; choose another name", path)
	}
	return nil
}

// writeBackup reads the new backup through before it replaces what is at the path.
func writeBackup(path string, write func(io.Writer) error) (n api.Restored, _ error) {
	err := wholefile.Write(path, 0o600, func(draft *os.File) error {
		if err := write(draft); err != nil {
			return err
		}
		if _, err := draft.Seek(0, io.SeekStart); err != nil {
			return err
		}
		held, err := host.CheckBackup(draft)
		n = api.Restored(held)
		return err
	})
	return n, err
}

func (a *app) restoreCommand() *cobra.Command {
	return a.atStore(&cobra.Command{
		Use:   "restore FILE",
		Short: "Put back what a backup holds",
		Long: `Put a backup's worlds and libraries in place of any with their names, and leave
the others. Add its corrections and facts to those that are there. A backup that
is damaged, or has more worlds than the server has room for, changes nothing.
` + storePlaceHelp,
	}, func(cmd *cobra.Command, place storePlace, path string) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		var n api.Restored
		if place.client != nil {
			n, err = place.client.Restore(cmd.Context(), file)
		} else {
			n, err = a.restoreToFolder(cmd, file)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return a.reportStored(cmd, "Restored", n, "to", place)
	})
}

func (a *app) restoreToFolder(cmd *cobra.Command, backup io.ReadSeeker) (api.Restored, error) {
	s, err := a.openStore(cmd, false, "go through it with --server URL")
	if err != nil {
		return api.Restored{}, err
	}
	h := host.Open(host.Config{Store: s, Files: a.storeFiles(cmd), Still: true, Log: commandLog(cmd), Limits: host.Limits{Worlds: 1_000_000}})
	n, err := h.Restore(cmd.Context(), backup)
	return api.Restored(n), errors.Join(err, h.Close())
}

func (a *app) moveCommand() *cobra.Command {
	var redis redisFlags
	cmd := &cobra.Command{
		Use:   "move --redis URL",
		Short: "Put the data folder's worlds, libraries and corrections into Redis",
		Long: `Put the data folder's worlds, libraries and corrections into Redis. Stop the
folder's server first; nodes on that Redis may be running. Event cursors and
idempotency keys stay good. The folder is left as it is, and so is a world or a
library of the same name in Redis, in which case the exit code is 1.`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if redis.url = cmp.Or(redis.url, os.Getenv("KBD_REDIS")); redis.url == "" {
				return errors.New("name the Redis with --redis URL, or KBD_REDIS")
			}
			from, err := a.openStore(cmd, true, "stop that server first")
			if err != nil {
				return err
			}
			defer from.Close()
			if allow, _ := strconv.ParseBool(os.Getenv("KBD_REDIS_ALLOW_LOSS")); !cmd.Flags().Changed("redis-allow-loss") {
				redis.allowLoss = allow
			}
			to, err := redis.open(cmd.Context(), commandLog(cmd))
			if err != nil {
				return err
			}
			defer to.Close()
			return a.move(cmd, to, from)
		},
	}
	redis.add(cmd.Flags(), "the `URL` of a Redis, or of a node of a Redis Cluster (default $KBD_REDIS)")
	return cmd
}

func (a *app) move(cmd *cobra.Command, to, from store.Store) error {
	ctx := cmd.Context()
	dir, err := a.dataDir()
	if err != nil {
		return err
	}
	file, _, err := a.correctionsFile(cmd)
	if err != nil {
		return err
	}
	inFile, err := affordance.LoadCorrections(file)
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
		n, place := api.Restored{Worlds: copied.Worlds, Libraries: copied.Libraries, Corrections: len(corrections)}, storePlace{name: worldsDir(dir)}
		err = a.reportStored(cmd, "Moved", n, "from", place)
	}
	for _, name := range copied.Taken {
		cmd.PrintErrf("Redis has a %s already, and keeps it.\n", name)
		err = cmp.Or(err, errNo)
	}
	return err
}
