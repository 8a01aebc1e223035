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
	"github.com/kbd/kbd/internal/host"
	"github.com/kbd/kbd/internal/store"
	"github.com/kbd/kbd/internal/wholefile"
)

func (a *app) storeCommand() *cobra.Command {
	return commandGroup("store", "Back up, restore or move a server's worlds and libraries", a.backupCommand(), a.restoreCommand(), a.moveCommand())
}

// reportStored tells what went from or to a store.
func (a *app) reportStored(cmd *cobra.Command, verb string, n api.Restored, fromOrTo string, place storePlace) error {
	if a.json {
		return printJSON(cmd.OutOrStdout(), struct {
			api.Restored
			Store string `json:"store"`
		}{n, place.name})
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s worlds: %d, libraries: %d, corrections: %d, %s %s\n", verb, n.Worlds, n.Libraries, n.Corrections, fromOrTo, place)
	return err
}

func (a *app) backupCommand() *cobra.Command {
	return a.atStore(&cobra.Command{
		Use:   "backup FILE",
		Short: "Write every world and library to a file",
		Long: `Write every world and library to a file, which appears only once it is whole,
and replaces only an earlier backup. Copy the data folder's corrections.txt and
facts.txt yourself: a server without Redis keeps all its corrections there.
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
			return errors.Join(host.Backup(cmd.Context(), s, out), s.Close())
		})
		if err == nil {
			err = a.reportStored(cmd, "Backed up", n, "from", place)
		}
		if err == nil {
			a.noteCorrectionsLeftOut(cmd, place, n.Corrections)
		}
		return err
	})
}

// noteCorrectionsLeftOut tells of a file of corrections, unless that is known to have none.
func (a *app) noteCorrectionsLeftOut(cmd *cobra.Command, place storePlace, backedUp int) {
	file := "the server's corrections.txt, in its data folder or where its KBD_CORRECTIONS says"
	if place.client != nil {
		if all, err := place.client.Corrections(cmd.Context()); err == nil && len(all.Corrections) <= backedUp {
			return
		}
	} else {
		file, _, _ = a.correctionsFile(cmd) // The data folder has been found already.
		if inFile, err := affordance.LoadCorrections(file); err == nil && len(inFile) == 0 {
			return
		}
	}
	cmd.PrintErrf("The backup leaves out the corrections in %s. Copy that file too.\n", file)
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
		Short: "Put a backup's worlds and libraries back",
		Long: `Put a backup's worlds and libraries in place of any with their names, and leave
the others. A backup that is damaged, or has more worlds than the server has room
for, changes nothing.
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
	h := host.Open(host.Config{Store: s, Still: true, Log: commandLog(cmd), Limits: host.Limits{Worlds: 1_000_000}})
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
