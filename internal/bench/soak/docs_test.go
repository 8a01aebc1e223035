//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kbd/kbd/fixtures"
)

// followManual runs the commands of docs/operating.md that call a server, against a new one.
func (r *rig) followManual(t *testing.T) error {
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("CI") == "" {
		t.Skip("curl isn't installed")
	}
	page, err := os.ReadFile(filepath.Join("..", "..", "..", "docs", "operating.md"))
	n, startErr := r.add()
	if err = errors.Join(err, startErr, os.CopyFS(filepath.Join(r.dir, "fixtures"), fixtures.FS)); err != nil {
		return err
	}
	lines := regexp.MustCompile(`(?m)^(curl|kbd) .*http://127.0.0.1:7420.*`).FindAllString(string(page), -1)
	for _, line := range lines {
		const prelude = `curl() { command curl -sS --noproxy '*' --fail-with-body -H "Authorization: Bearer $KBD_KEY" "$@"; }; kbd() { "$0" "$@"; }; `
		cmd := exec.CommandContext(t.Context(), "sh", "-c", prelude+strings.ReplaceAll(line, "http://127.0.0.1:7420", n.client.Load().URL), r.binary)
		cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "KBD_KEY="+key, "GORACE=atexit_sleep_ms=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", line, err, out)
		}
	}
	worlds, err := n.client.Load().Worlds(t.Context())
	if got := fmt.Sprint(worlds.IDs); err == nil && got != "[diner north south what-if]" {
		err = fmt.Errorf("%d commands left the worlds %s", len(lines), got)
	}
	return err
}
