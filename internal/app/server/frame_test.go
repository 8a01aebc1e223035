package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/kb"
)

type echoBody struct {
	Count int64    `json:"count"`
	Name  string   `json:"name" required:"false"`
	Tags  []string `json:"tags" required:"false"`
}

// newFrame adds routes that do what real handlers might.
func newFrame(t *testing.T) *Server {
	s, err := New(Config{DataDir: t.TempDir(), MaxBody: 100, Refresh: time.Millisecond, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	route(s, huma.Operation{OperationID: "echo", Method: http.MethodPost, Path: "/echo/{name}"}, func(_ context.Context, in *struct {
		Name string `path:"name"`
		Body echoBody
	},
	) (*reply[echoBody], error) {
		switch in.Name {
		case "panic":
			panic("a secret")
		case "fail":
			return nil, errors.New("a secret")
		case "clash":
			return nil, errors.Join(problem(api.CodeConflict, "it is taken"))
		}
		in.Body.Name = in.Name + in.Body.Name
		return answer(in.Body, nil)
	})
	return s
}

func TestEveryRouteGetsTheFrame(t *testing.T) {
	server := httptest.NewServer(newFrame(t).router)
	defer server.Close()
	padded := func(n int) string { return `{"count":1}` + strings.Repeat(" ", n-11) }
	for _, tc := range []struct {
		name, body string
		status     int
		want       string
	}{
		{"a%2Fb+c%2525", `{"count":3.0,"name":" 1.0\" 2.0"}`, 200, `{"count":3,"name":"a/b+c%25 1.0\" 2.0","tags":[]}`},
		{"x", "\ufeff" + `{"count":-9007199254740993.0}`, 200, `"count":-9007199254740993`},
		{"x", "\xff\xfe{\x00\"\x00c\x00o\x00u\x00n\x00t\x00\"\x00:\x001\x00}\x00", 200, `"count":1`},
		{"x", padded(100), 200, `"count":1`},
		{"x", padded(101), 413, `"code":"too_large"`},
		{"x", `{"count":3.5}`, 422, `"errors":[{"location":"body.count","message":"expected integer"}]`},
		{"x", `{"count":1e30}`, 422, `"code":"invalid"`},
		{"x", `{"count":1,"nmae":""}`, 422, `"location":"body.nmae"`},
		{"x", `{"count":`, 400, `"code":"malformed"`},
		{"x", ``, 400, `"code":"malformed"`},
		{"clash", `{"count":1}`, 409, `{"title":"Conflict","status":409,"code":"conflict","detail":"it is taken","errors":[]}`},
		{"fail", `{"count":1}`, 500, `"code":"internal"`},
		{"panic", `{"count":1}`, 500, `"code":"internal"`},
		{"x/y", `{"count":1}`, 404, `"code":"not_found"`},
	} {
		// The second reader has no length, so it goes in chunks.
		for _, body := range []io.Reader{strings.NewReader(tc.body), io.MultiReader(strings.NewReader(tc.body))} {
			resp, err := http.Post(server.URL+"/echo/"+tc.name, "application/x-www-form-urlencoded", body)
			if err != nil {
				t.Fatal(err)
			}
			got, _ := io.ReadAll(resp.Body)
			resp.Body.Close()
			isProblem := resp.Header.Get("Content-Type") == problemType
			if resp.StatusCode != tc.status || isProblem != (tc.status >= 400) || !strings.Contains(string(got), tc.want) || strings.Contains(string(got), "secret") {
				t.Errorf("%s with %q: got %d %s, want %d %s", tc.name, tc.body, resp.StatusCode, got, tc.status, tc.want)
			}
		}
	}
}

func TestRequestInFlightOutlivesAnImportAndAShutdown(t *testing.T) {
	s := newFrame(t)
	replace := func(end string) *kb.Graph {
		old, release := s.knowledge.acquire()
		release()
		_, err := kb.Import(t.Context(), s.config.DataDir, kb.ImportOptions{Replace: true}, func(w *kb.Writer) error {
			return w.Add(kb.Edge{Start: "/c/en/orc", Relation: kb.IsA, End: end, Source: "lore"})
		})
		if err != nil {
			t.Fatal(err)
		}
		for ; ; time.Sleep(time.Millisecond) {
			g, release := s.knowledge.acquire()
			if release(); g != old {
				return g
			}
		}
	}
	first := replace("/c/en/goblin")
	started := make(chan struct{})
	route(s, huma.Operation{OperationID: "slow", Method: http.MethodGet, Path: "/slow"}, func(ctx context.Context, _ *struct{}) (*reply[string], error) {
		g, release := s.knowledge.acquire()
		defer release()
		close(started)
		<-s.stopping
		edges, err := g.Edges(kb.Query{Start: "orc"})
		return answer(fmt.Sprint(edges), errors.Join(err, ctx.Err()))
	})
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	served, answered := make(chan error), make(chan string)
	go func() { served <- s.Serve(ctx, l) }()
	go func() {
		resp, err := http.Get("http://" + l.Addr().String() + "/slow")
		if err != nil {
			answered <- err.Error()
			return
		}
		defer resp.Body.Close()
		body, _ := io.ReadAll(resp.Body)
		answered <- string(body)
	}()
	<-started
	replace("/c/en/elf")
	stop()
	if got, err := <-answered, <-served; !strings.Contains(got, "goblin") || err != nil {
		t.Errorf("got %s and %v", got, err)
	}
	s.Close()
	if _, err := first.Edges(kb.Query{Start: "orc"}); err == nil {
		t.Error("the replaced graph was never closed")
	}
}
