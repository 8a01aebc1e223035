package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

const pebbles = "kbd: 1\nclasses: {pebble: {}}\n"

func startPebbles(t *testing.T, config server.Config) *servertest.Server {
	s := servertest.Start(t, config)
	must(s.PutWorld(t.Context(), "w", []byte(pebbles), api.WorldOptions{}))
	return s
}

// spawn makes n events.
func spawn(t *testing.T, s *servertest.Server, n int) []engine.Event {
	commands := make([]engine.Command, n)
	for i := range commands {
		commands[i] = engine.Command{Type: engine.CommandSpawn, Class: "pebble"}
	}
	return must(s.Step(t.Context(), "w", api.StepRequest{Commands: commands})).Events
}

func awaitMetric(t *testing.T, s *servertest.Server, line string) {
	t.Helper()
	await(t, line, func() bool {
		return strings.Contains(s.Do("GET", "/metrics", "", "Authorization", "Bearer "+s.Key).Body, "\n"+line+"\n")
	})
}

func isProblem(err error, code api.Code) bool {
	p, ok := errors.AsType[*api.Problem](err)
	return ok && p.Code == code
}

// A message is a page or a problem.
type message struct {
	api.Events
	Code api.Code
}

func openSocket(t *testing.T, s *servertest.Server, query string) (*websocket.Conn, func() message) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	conn, _, err := websocket.Dial(ctx, s.URL+"/v1/worlds/w/events?"+query, nil) //nolint:bodyclose // Dial does.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cancel(); _ = conn.CloseNow() })
	return conn, func() (m message) {
		if err := wsjson.Read(ctx, conn, &m); err != nil {
			t.Fatal(err)
		}
		return m
	}
}

func TestAPollWaits(t *testing.T) {
	s := startPebbles(t, server.Config{})
	cursor := must(s.World(t.Context(), "w")).Cursor
	if got := s.Do("GET", "/v1/worlds/w/events?wait=0.01", ""); !strings.Contains(got.Body, `"events":[],"cursor":"`+cursor) {
		t.Errorf("with nothing to tell: %s", got.Body)
	}
	answered := make(chan string)
	go func() { answered <- s.Do("GET", "/v1/worlds/w/events?wait=60&after="+cursor, "").Body }()
	awaitMetric(t, s, `kbd_event_streams{kind="poll"} 1`)
	id := spawn(t, s, 1)[0].ID
	if got := <-answered; !strings.Contains(got, id) {
		t.Errorf("got %s, want %s", got, id)
	}
}

func TestFollowResumesAfterEachBreak(t *testing.T) {
	s := startPebbles(t, keyed())
	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL))))
	defer proxy.Close()
	reader := api.Client{URL: proxy.URL, Key: readKey, RetryFor: time.Minute}
	want := spawn(t, s, 1500)
	var got []engine.Event
	for page, err := range reader.Follow(t.Context(), "w", "") {
		if err != nil {
			if !isProblem(err, api.CodeExpired) || !reflect.DeepEqual(got, want) {
				t.Errorf("got %d of %d events, and then %v", len(got), len(want), err)
			}
			return
		}
		if got = append(got, page.Events...); len(want) < 1520 {
			proxy.CloseClientConnections()
			want = append(want, spawn(t, s, 4)...)
		} else if len(got) == len(want) {
			must(s.PutWorld(t.Context(), "w", []byte(pebbles), api.WorldOptions{}))
		}
	}
	t.Error("the stream ended without a cause")
}

func TestServerSentEventsAsABrowserReadsThem(t *testing.T) {
	s := startPebbles(t, server.Config{})
	seen := spawn(t, s, 1)[0].ID
	cursor := must(s.World(t.Context(), "w")).Cursor
	unseen := spawn(t, s, 1)[0].ID
	last := must(s.World(t.Context(), "w")).Cursor
	req := must(http.NewRequestWithContext(t.Context(), "GET", s.URL+"/v1/worlds/w/events?after=0", nil))
	req.Header = http.Header{"Accept": {"text/event-stream"}, "Last-Event-Id": {cursor}}
	resp := must(http.DefaultClient.Do(req)) //nolint:bodyclose // The next line does.
	defer resp.Body.Close()
	if err := s.DeleteWorld(t.Context(), "w"); err != nil {
		t.Fatal(err)
	}
	got := string(must(io.ReadAll(resp.Body)))
	for _, want := range []string{"\nid: " + last + "\ndata: {", `"` + unseen + `"`, "}\n\nevent: problem\ndata: {", `"code":"not_found"`} {
		if !strings.Contains(got, want) || strings.Contains(got, `"`+seen+`"`) || resp.Header.Get("Content-Type") != "text/event-stream" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := s.Do("GET", "/v1/worlds/w/events", "", "Accept", "text/event-stream"); got.Status != 404 {
		t.Errorf("a stream of no world got %d", got.Status)
	}
}

func TestWebSocket(t *testing.T) {
	s := startPebbles(t, keyed())
	key := "access_token=" + url.QueryEscape(readKey)
	conn, next := openSocket(t, s, key)
	start := next()
	if err := conn.Write(t.Context(), websocket.MessageText, []byte("ping")); err != nil || len(start.Events.Events) > 0 {
		t.Errorf("got %+v, %v", start, err)
	}
	want := spawn(t, s, 3)
	if got := next().Events.Events; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	_, resumed := openSocket(t, s, key+"&limit=2&after="+start.Cursor)
	if first, second := resumed(), resumed(); !first.More || !reflect.DeepEqual(append(first.Events.Events, second.Events.Events...), want) {
		t.Errorf("got %+v and %+v", first, second)
	}

	must(s.PutWorld(t.Context(), "w", []byte(pebbles), api.WorldOptions{}))
	_, late := openSocket(t, s, key+"&after="+start.Cursor)
	if a, b := next(), late(); a.Code != api.CodeExpired || b.Code != api.CodeExpired {
		t.Errorf("got %+v and %+v", a, b)
	}
	if _, _, err := conn.Read(t.Context()); websocket.CloseStatus(err) != 4410 {
		t.Errorf("it closed with %v", err)
	}

	for query, want := range map[string]int{"": 401, key: 403} {
		options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {map[int]string{401: s.URL, 403: "https://pages.example"}[want]}}}
		if _, resp, err := websocket.Dial(t.Context(), s.URL+"/v1/worlds/w/events?"+query, options); err == nil || resp.StatusCode != want { //nolint:bodyclose // Dial does.
			t.Errorf("got %v, want %d", err, want)
		}
	}
}

func TestStreamsAreLimitedAndHearOfAShutdown(t *testing.T) {
	s := startPebbles(t, server.Config{MaxStreams: 2})
	first, next := openSocket(t, s, "")
	next()
	_, next = openSocket(t, s, "")
	next()
	if got := s.Do("GET", "/v1/worlds/w/events", "", "Accept", "text/event-stream"); got.Status != 429 {
		t.Errorf("one stream too many got %d", got.Status)
	}
	_ = first.CloseNow()
	awaitMetric(t, s, `kbd_event_streams{kind="websocket"} 1`)
	spawn(t, s, 1)
	next()
	for _, err := range s.Follow(t.Context(), "w", "") {
		if err == nil {
			go s.Stop()
		} else if !isProblem(err, api.CodeUnavailable) || next().Code != api.CodeUnavailable {
			t.Errorf("got %v", err)
		}
	}
}

func TestStalledReadersAreDroppedAndHoldUpNobody(t *testing.T) {
	s := startPebbles(t, server.Config{ClientTimeout: time.Second})
	for _, headers := range []string{
		"Accept: text/event-stream",
		"Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
	} {
		conn := dial(t, s, "GET /v1/worlds/w/events HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n", headers)
		if err := conn.(*net.TCPConn).SetReadBuffer(1); err != nil {
			t.Fatal(err)
		}
	}
	awaitMetric(t, s, `kbd_event_streams{kind="sse"} 1`)
	awaitMetric(t, s, `kbd_event_streams{kind="websocket"} 1`)
	for i := range 50 { // This is more than the system buffers.
		spawn := engine.Command{Type: engine.CommandSpawn, Class: "pebble", ID: fmt.Sprint("p", i, strings.Repeat("x", 20_000))}
		if out := must(s.Step(t.Context(), "w", api.StepRequest{Commands: []engine.Command{spawn}})); len(out.Events) != 1 {
			t.Fatalf("got %.300v", out.Results)
		}
	}
	awaitMetric(t, s, "kbd_event_streams_dropped_total 2")
}

func TestMessagesFitGodotsBuffer(t *testing.T) {
	s := startPebbles(t, server.Config{})
	want := spawn(t, s, 1500)
	conn, next := openSocket(t, s, "after=0")
	conn.SetReadLimit(65_535 / 2)
	var got []engine.Event
	for len(got) < len(want) {
		got = append(got, next().Events.Events...)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%d events came, of %d", len(got), len(want))
	}
}

func TestALongSaveHasALength(t *testing.T) {
	s := startPebbles(t, server.Config{})
	spawn(t, s, 5000)
	if got := s.Do("GET", "/v1/worlds/w/save", ""); len(got.Body) < 8<<10 || got.Header.Get("Content-Length") != strconv.Itoa(len(got.Body)) {
		t.Errorf("%d bytes came with the headers %v", len(got.Body), got.Header)
	}
}

func TestAnEventSourceOutlivesAStoreThatIsAway(t *testing.T) {
	r := redistest.For(t, 0)
	s := redisNode(t, r, server.Config{})
	must(s.PutWorld(t.Context(), "w", []byte(pebbles), api.WorldOptions{}))
	r.Kill()
	got := s.Do("GET", "/v1/worlds/w/events", "", "Accept", "text/event-stream")
	if got.Status != 200 || !strings.Contains(got.Body, "event: problem\n") || !strings.Contains(got.Body, `"code":"unavailable"`) {
		t.Errorf("got %d %q", got.Status, got.Body)
	}
}
