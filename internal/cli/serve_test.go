package cli

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
)

func TestServePrintsItsAddressAndStopsCleanly(t *testing.T) {
	t.Setenv("KBD_ADDR", "127.0.0.1:0")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	out, printed := io.Pipe()
	root, done := newRoot(), make(chan error, 1)
	root.SetArgs([]string{"serve", "--json", "--data", t.TempDir()})
	root.SetOut(printed)
	go func() {
		err := root.ExecuteContext(ctx)
		printed.CloseWithError(err)
		done <- err
	}()
	var client api.Client
	if err := json.NewDecoder(out).Decode(&client); err != nil || strings.HasSuffix(client.URL, ":7420") {
		t.Fatalf("got %q and %v", client.URL, err)
	}
	if err := client.Ready(ctx); err != nil {
		t.Error(err)
	}
	stop()
	if err := <-done; err != nil {
		t.Error(err)
	}
}
