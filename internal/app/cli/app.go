package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// app holds the flags that every command shares.
type app struct {
	data string
	json bool
}

// dataDir names the data folder, which need not exist yet.
func (a *app) dataDir() (string, error) {
	if a.data != "" {
		return a.data, nil
	}
	if dir := os.Getenv("KBD_DATA"); dir != "" {
		return dir, nil
	}
	dir, err := userDataDir()
	if err != nil {
		return "", fmt.Errorf("no data folder: %w; set --data or KBD_DATA", err)
	}
	return filepath.Join(dir, "kbd"), nil
}

func userDataDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%: an import is too large to roam.
	case "darwin":
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// printJSON writes v as one line.
func printJSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
