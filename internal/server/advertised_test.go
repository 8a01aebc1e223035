package server_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/host"
	"github.com/kbd/kbd/internal/server"
	"github.com/kbd/kbd/internal/server/servertest"
	"github.com/kbd/kbd/internal/store/redistest"
)

func TestAWrongAdvertisedAddressIsNamed(t *testing.T) {
	t.Parallel()
	r := redistest.For(t, 0)
	node := func(advertised string) (_ *servertest.Server, log string) {
		file := must(os.Create(filepath.Join(t.TempDir(), "log")))
		t.Cleanup(func() { file.Close() })
		hosting := host.Config{URL: advertised, Lease: 500 * time.Millisecond}
		return redisNode(t, r, server.Config{Log: slog.New(slog.NewTextHandler(file, nil)), Hosting: hosting}), file.Name()
	}
	logs := func(log, want string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !strings.Contains(string(must(os.ReadFile(log))), want); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the log lacks %q:\n%s", want, must(os.ReadFile(log)))
			}
		}
	}
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	first, firstLog := node("")
	twin, twinLog := node(first.URL)
	lost, lostLog := node(hangsUp.URL)
	logs(twinLog, "answers there; each needs an --advertise of its own")
	logs(lostLog, `set --advertise" advertised=`+hangsUp.URL)
	logs(firstLog, "another node advertises the same address")

	must(twin.PutWorld(t.Context(), "twin", []byte(firstRules), api.WorldOptions{}))
	must(lost.PutWorld(t.Context(), "lost", []byte(firstRules), api.WorldOptions{}))
	askInTurn(t, []*servertest.Server{first}, []hostingExchange{
		{"GET /v1/worlds/twin", "", 503, first.URL + " (another node", nil},
		{"GET /v1/worlds/lost", "", 503, "advertised address, " + hangsUp.URL, nil},
	}...)
	if log := string(must(os.ReadFile(firstLog))); strings.Contains(log, "doesn't find itself") || strings.Count(log, "the same address") != 1 {
		t.Errorf("the first node logged:\n%s", log)
	}
}
