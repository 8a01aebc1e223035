package cli

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// oneWorld is the arguments of a command that takes a world file.
func oneWorld(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one world file, not %d; see '%[1]s --help'", cmd.CommandPath(), len(args))
	}
	return nil
}

// readWorld reads a world file, for a command that has no use for a save.
func readWorld(path string) (*world.File, error) {
	if path == "-" {
		return nil, errors.New("a world isn't read from standard input, since what it includes is found from its folder; give its path")
	} else if isSave(path) {
		return nil, fmt.Errorf("%s is a saved world, and this takes a world file; run, ask, plan and migrate take a save", path)
	}
	return world.Load(path)
}

// startWorld starts a world file, or takes up a saved world.
func (a *app) startWorld(cmd *cobra.Command, path string, options engine.Options) (*engine.World, error) {
	if isSave(path) && cmd.Flags().Changed("seed") {
		return nil, fmt.Errorf("%s is a saved world, which has a seed of its own; leave --seed out", path)
	} else if isSave(path) {
		return restoreWorld(path)
	}
	file, err := a.loadWorld(cmd, path)
	if err != nil {
		return nil, err
	}
	return engine.New(file, options)
}

// isSave reports whether a file starts as gzip does, which no world file can. It
// leaves pipes alone, since those can be read only once.
func isSave(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = gzip.NewReader(f)
	return err == nil
}

func restoreWorld(path string) (*engine.World, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	w, err := engine.Restore(f, engine.Options{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return w, nil
}

func printProblems(w io.Writer, problems world.Problems) {
	for _, p := range problems {
		fmt.Fprintln(w, printable(p.Error()))
	}
}
