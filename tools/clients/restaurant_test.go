package clients

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

const key = "a-key-for-the-clients"

// A tally is what a game has to say after its evening at the restaurant.
type tally struct {
	Frames, Tick int64
	Deeds        []string
	// Reports were made in time. The server should have skipped the Repeated and the Late ones.
	Reports, Repeated, Late, Skipped int
}

// interference counts the ticks that somebody else let pass, and the game's steps that were refused for it.
type interference struct {
	ticks, refusals atomic.Int64
	// noLengths has answers end by closing the connection, and cuts the first save short.
	noLengths bool
}

func (got tally) check(t *testing.T, other *interference) {
	t.Helper()
	if got.Frames == 0 || got.Tick != got.Frames+other.ticks.Load() {
		t.Errorf("%d frames of one tick each, and %d ticks of somebody else's, made %d ticks", got.Frames, other.ticks.Load(), got.Tick)
	}
	if other.refusals.Load() != other.ticks.Load() {
		t.Errorf("somebody else stepped %d times, and after_tick showed it %d times", other.ticks.Load(), other.refusals.Load())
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

// lossyServer returns the address of a real server behind a proxy that spoils some steps, and makes some of its own.
func lossyServer(t *testing.T, other *interference) string {
	target, err := url.Parse(servertest.Start(t, server.Config{Keys: []string{key}}).URL)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ModifyResponse = func(r *http.Response) error {
		if r.StatusCode == http.StatusPreconditionFailed {
			other.refusals.Add(1)
		}
		return nil
	}
	stepToo := func(r *http.Request) {
		step, answer := httptest.NewRequest(http.MethodPost, r.RequestURI, strings.NewReader(`{"seconds": 0.1}`)), httptest.NewRecorder()
		step.Host = r.Host
		step.Header.Set("Authorization", "Bearer "+key)
		if forward.ServeHTTP(answer, step); answer.Code != http.StatusOK {
			t.Errorf("the proxy's own step got %d: %s", answer.Code, answer.Body)
		}
		other.ticks.Add(1)
	}
	var steps, saves atomic.Int64
	sendWithNoLength := func(w http.ResponseWriter, r *http.Request, cut bool) {
		answer := httptest.NewRecorder()
		forward.ServeHTTP(answer, r)
		if cut {
			answer.Body.Truncate(answer.Body.Len() - 9)
		}
		conn, _, _ := w.(http.Hijacker).Hijack()
		defer conn.Close()
		fmt.Fprintf(conn, "HTTP/1.1 %d Any\r\nConnection: close\r\n\r\n%s", answer.Code, answer.Body)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var turn int64
		if strings.HasSuffix(r.URL.Path, "/step") {
			turn = steps.Add(1) % 100
		}
		if other.noLengths {
			sendWithNoLength(w, r, turn == 60 || r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/save") && saves.Add(1) == 1)
			return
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
		case 70: // Somebody else steps the world before it.
			stepToo(r)
			forward.ServeHTTP(w, r)
		case 90: // It is applied, the answer is lost, and somebody else steps before it is repeated.
			forward.ServeHTTP(httptest.NewRecorder(), r)
			stepToo(r)
			panic(http.ErrAbortHandler)
		default:
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}
