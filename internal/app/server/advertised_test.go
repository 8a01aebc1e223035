package server_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/internal/app/store/redistest"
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

	// On a busy machine an owner can miss so short a lease, and the first node then rightly takes its world.
	refuses := func(owner *servertest.Server, name, want string) {
		t.Helper()
		var got servertest.Response
		for try := range 20 {
			path := fmt.Sprint("/v1/worlds/", name, try)
			if got = owner.Do("PUT", path, firstRules); got.Status != 201 {
				continue
			} else if got = first.Do("GET", path, ""); got.Status == 503 && strings.Contains(got.Body, want) {
				return
			}
		}
		t.Errorf("no 503 names %q; the last answer is %d: %s", want, got.Status, got.Body)
	}
	refuses(twin, "twin", first.URL+" (another node")
	refuses(lost, "lost", "advertised address, "+hangsUp.URL)
	if log := string(must(os.ReadFile(firstLog))); strings.Contains(log, "doesn't find itself") || strings.Count(log, "the same address") != 1 {
		t.Errorf("the first node logged:\n%s", log)
	}
}
