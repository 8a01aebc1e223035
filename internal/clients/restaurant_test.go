package clients

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kbd/kbd/internal/server"
	"github.com/kbd/kbd/internal/server/servertest"
)

const key = "a-key-for-the-clients"

// A tally is what a game has to say after its evening at the restaurant.
type tally struct {
	Frames, Tick int64
	Deeds        []string
	// Reports were made in time. The server should have skipped the Repeated and the Late ones.
	Reports, Repeated, Late, Skipped int
}

func (got tally) check(t *testing.T) {
	t.Helper()
	if got.Frames == 0 || got.Tick != got.Frames {
		t.Errorf("%d frames of one tick each made %d ticks", got.Frames, got.Tick)
	}
	if got.Reports < len(got.Deeds) || got.Repeated == 0 || got.Late == 0 || got.Skipped != got.Repeated+got.Late {
		t.Errorf("the reports don't add up: %+v", got)
	}
	last := -1
	for _, deed := range []string{"customer sit chair", "customer eat steak", "customer eat cheesecake"} {
		at := slices.Index(got.Deeds, deed)
		if at <= last || slices.Contains(got.Deeds[at+1:], deed) {
			t.Fatalf("%q is missing, repeated or out of order in %q", deed, got.Deeds)
		}
		last = at
	}
	if !slices.Contains(got.Deeds[:last], "waitress pick_up cheesecake") {
		t.Errorf("the waitress didn't fetch the dessert: %q", got.Deeds)
	}
	t.Logf("%+v", got)
}

// lossyServer returns the address of a real server behind a proxy that spoils some steps.
func lossyServer(t *testing.T) string {
	target, err := url.Parse(servertest.Start(t, server.Config{Keys: []string{key}}).URL)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	var steps atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var turn int64
		if strings.HasSuffix(r.URL.Path, "/step") {
			turn = steps.Add(1) % 100
		}
		switch turn {
		case 10: // The step never arrives.
			http.Error(w, "no upstream", http.StatusServiceUnavailable)
		case 30: // It is applied, and the answer is lost.
			forward.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		case 60: // It is applied, and the answer is cut short.
			answer := httptest.NewRecorder()
			forward.ServeHTTP(answer, r)
			w.Header().Set("Content-Length", "1000000")
			_, _ = w.Write(answer.Body.Bytes()[:10])
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		default:
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}
