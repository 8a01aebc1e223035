package cli

import (
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

func TestNodesWithKeysAndAPrivateCertificateShareAll(t *testing.T) {
	t.Parallel()
	redis, dir, ctx := redistest.For(t, 0), t.TempDir(), t.Context()
	config := server.Config{Keys: []string{"a-key-for-this-test"}, CertFile: filepath.Join(dir, "cert.pem"), CertKeyFile: filepath.Join(dir, "key.pem")}
	trusting := writeCertificate(t, config.CertFile, config.CertKeyFile)
	node := func(lease time.Duration) *servertest.Server {
		s, err := store.OpenRedis(ctx, redis.URL(), slog.Default())
		if err != nil {
			t.Fatal(err)
		}
		config.Hosting = host.Config{Store: s, Lease: lease}
		n := servertest.Start(t, config)
		n.URL, n.HTTP = strings.Replace(n.URL, "http:", "https:", 1), trusting
		return n
	}
	owner, other := node(time.Hour), node(time.Second)
	_, putErr := owner.PutWorld(ctx, "w", []byte("kbd: 1\n"), api.WorldOptions{})
	stepped, stepErr := other.Step(ctx, "w", api.StepRequest{Seconds: 1})
	correctErr := owner.Correct(ctx, "sense", "zorblat", "chair.n.01")
	if err := errors.Join(putErr, stepErr, correctErr); err != nil || stepped.Tick != 10 {
		t.Fatalf("stepped %+v: %v", stepped, err)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		got, err := other.Suggest(ctx, api.SuggestionRequest{Names: []string{"zorblat"}})
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("the correction never reached the other node: %v", err)
		} else if got.Results[0].Concept != nil && got.Results[0].Concept.ID == "chair.n.01" {
			return
		}
	}
}

func TestHostingFlagsAreChecked(t *testing.T) {
	for flags, want := range map[string]string{
		"--memory --redis redis://":     "choose one",
		"--redis localhost":             "has to be a URL",
		"--advertise node1:7420":        "write a scheme",
		"--advertise http://node1/path": "write a scheme",
		"--lease 1ms":                   "from 500ms to 1h",
		"--max-queue 0":                 "--max-queue is 0",
		"--max-step-time 0s":            "more than 0s",
	} {
		_ = expectOutput(t, want, append([]string{"serve", "--addr", "127.0.0.1:0", "--data", t.TempDir()}, strings.Fields(flags)...)...)
	}
}
