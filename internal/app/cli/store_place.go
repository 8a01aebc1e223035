package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/store"
)

// A storePlace is a running server, or else the data folder's store.
type storePlace struct {
	// client is nil for the data folder's store.
	client *api.Client
	// name is a server's URL or a store's folder.
	name string
}

const storePlaceHelp = `
With --server it goes through a running server, whose key it takes from KBD_KEY
or KBD_KEY_FILE. Worlds in Redis are reached that way. Without, it opens the data
folder's store, which no server may be using.`

// atStore completes a command that takes a backup's file and works on a store.
func (a *app) atStore(cmd *cobra.Command, run func(cmd *cobra.Command, place storePlace, path string) error) *cobra.Command {
	server := cmd.Flags().String("server", "", "the `URL` of a running server, such as http://127.0.0.1:7420")
	cmd.Args = argCount(1, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var place storePlace
		switch {
		case args[0] == "-":
			err = errors.New("a backup is read through before it counts, so it can't be piped with -; name a file")
		case cmd.Flags().Changed("server"):
			place, err = serverPlace(*server)
		default:
			place, err = a.folderPlace()
		}
		if err != nil {
			return err
		}
		return place.explain(run(cmd, place, args[0]))
	}
	return cmd
}

func serverPlace(address string) (storePlace, error) {
	var given []string
	if key := os.Getenv("KBD_KEY"); key != "" {
		given = append(given, key)
	}
	keys, err := readKeys("KBD_KEY", "KBD_KEY_FILE", given, os.Getenv("KBD_KEY_FILE"))
	place := storePlace{client: &api.Client{URL: address}, name: address}
	if len(keys) > 0 {
		place.client.Key = keys[0]
	}
	if u, err := url.Parse(address); err == nil {
		place.name = u.Redacted()
	}
	return place, err
}

// folderPlace refuses if a server with the same variables wouldn't use the folder's store, which may then be stale.
func (a *app) folderPlace() (storePlace, error) {
	const refusal = "%s is set, so the worlds aren't in the data folder; go through a running server with --server URL, or unset it to use the folder's store"
	if os.Getenv("KBD_REDIS") != "" {
		return storePlace{}, fmt.Errorf(refusal, "KBD_REDIS")
	} else if memory, _ := strconv.ParseBool(os.Getenv("KBD_MEMORY")); memory {
		return storePlace{}, fmt.Errorf(refusal, "KBD_MEMORY")
	}
	dir, err := a.dataDir()
	return storePlace{name: worldsDir(dir)}, err
}

func (p storePlace) String() string {
	if p.client != nil {
		return "the server at " + p.name
	}
	return "the store in " + p.name
}

// explain words a server's refusal of a key in terms of the variables, not of a header.
func (p storePlace) explain(err error) error {
	problem, ok := errors.AsType[*api.Problem](err)
	switch {
	case !ok || problem.Code != api.CodeUnauthorized:
		return err
	case p.client.Key == "":
		return fmt.Errorf("%s needs a key: put a full one in KBD_KEY, or name a file of them in KBD_KEY_FILE", p)
	}
	return fmt.Errorf("%s doesn't know the first key of KBD_KEY or KBD_KEY_FILE", p)
}

func commandLog(cmd *cobra.Command) *slog.Logger {
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
}

// storeDir names the folder of the data folder's store.
func (a *app) storeDir(mustExist bool) (string, error) {
	dir, err := a.dataDir()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(worldsDir(dir)); mustExist && err != nil {
		return "", fmt.Errorf("there is no store of worlds in %s; name the server's data folder with --data", dir)
	}
	return worldsDir(dir), nil
}

// storeFiles names the files beside the store, once the data folder has been found.
func (a *app) storeFiles(cmd *cobra.Command) host.Files {
	dir, _ := a.dataDir()
	corrections, _, _ := a.correctionsFile(cmd)
	return host.FilesOf(dir, corrections, factFiles())
}

// openStore opens the data folder's store. whileInUse is the advice if a server has it.
func (a *app) openStore(cmd *cobra.Command, mustExist bool, whileInUse string) (store.Store, error) {
	dir, err := a.storeDir(mustExist)
	if err != nil {
		return nil, err
	}
	return openBadger(dir, commandLog(cmd), whileInUse)
}

// openBadger adds the way back to a refusal.
func openBadger(dir string, log *slog.Logger, whileInUse string) (store.Store, error) {
	s, err := store.OpenBadger(dir, log)
	if errors.Is(err, store.ErrInUse) {
		err = fmt.Errorf("%w; %s", err, whileInUse)
	} else if errors.Is(err, store.ErrDamaged) {
		err = fmt.Errorf(`%w
Its files have been left as they are. To go on with what is intact:
  1. kbd store salvage saved.backup --data "%[2]s"
  2. Move the folder %[3]s to another place.
  3. kbd store restore saved.backup --data "%[2]s"`, err, filepath.Dir(dir), dir)
	}
	return s, err
}
