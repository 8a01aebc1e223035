package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

func TestBodiesPastALimit(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	s.Do("PUT", "/v1/worlds/w", "kbd: 1\n")
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	laughs := "kbd: 1\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d %s\n", i, list(fmt.Sprint("*a", i-1), 9))
	}
	for _, tc := range []struct{ route, body, want string }{
		{"POST /v1/plans", `{"world":` + strings.Repeat("[", 1e6), "nesting is past the limit of 100"},
		{"POST /v1/suggestions", `{"names":` + list(`""`, 100_001) + "}", "limit of 100000 items"},
		{"POST /v1/plans", `{"world":` + list(list("0", 50_000), 41) + "}", "values are past the limit of 2000000"},
		{"POST /v1/suggestions", `{"names":` + list(`""`, 20_001) + "}", "20000"},
		{"POST /v1/worlds/w/step", `{"commands":` + list(`{"type":"stop"}`, 10_001) + "}", "10000"},
		{"PUT /v1/worlds/w", laughs, "aliases repeat more than"},
		{"PUT /v1/worlds/w", "kbd: 1\nx: " + strings.Repeat("[", 99) + strings.Repeat("]", 99), "nested more than 64 deep"},
	} {
		method, path, _ := strings.Cut(tc.route, " ")
		if got := s.Do(method, path, tc.body); got.Status != 422 || !strings.Contains(got.Body, tc.want) {
			t.Errorf("%s with %.40s: got %d %.300s, want %s", tc.route, tc.body, got.Status, got.Body, tc.want)
		}
	}
	if got := s.Do("POST", "/v1/suggestions", `{"names":["\"`+strings.Repeat("[{,", 200)+`"]}`); got.Status != 200 {
		t.Errorf("brackets in a string counted: %s", got.Body)
	}
	if got := s.Do("POST", "/v1/suggestions", "{\"names\":[\"caf\xe9\"]}"); got.Status != 400 || !strings.Contains(got.Body, "UTF-8") {
		t.Errorf("Latin-1 got %d %s", got.Status, got.Body)
	}
}

func TestRequestsThatCouldBeMisreadAreRefusedByCause(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	s.Do("PUT", "/v1/worlds/w", "kbd: 1\n")
	many := ""
	for i := range 40 {
		many += fmt.Sprintf(`"a%d":1,`, i)
	}
	const form = "--x\r\nContent-Disposition: form-data; name=\"f\"\r\n\r\nkbd: 1\n\r\n--x--\r\n"
	for _, tc := range []struct{ route, body, want string }{
		{"POST /v1/worlds/w/step", `{"seconds":1,"seconds":2}`, `the key \"seconds\" twice`},
		{"POST /v1/worlds/w/step", `{"commands":[{"type":"set","attributes":{` + many + `"a30":2}}]}`, `the key \"a30\" twice`},
		{"POST /v1/worlds/w/step", `{"seconds":1,5}`, "write a decimal point"},
		{"PUT /v1/worlds/w?speed=1,5", "kbd: 1\n", "write a decimal point"},
		{"GET /v1/suggestions?name=Caf%E9", "", "not UTF-8"},
		{"PUT /v1/worlds/w", form, "--data-binary"},
		{"PUT /v1/libraries/l", form, "--data-binary"},
	} {
		method, path, _ := strings.Cut(tc.route, " ")
		if got := s.Do(method, path, tc.body); got.Status/100 != 4 || !strings.Contains(got.Body, tc.want) {
			t.Errorf("%s with %.40s: got %d %.300s, want %s", tc.route, tc.body, got.Status, got.Body, tc.want)
		}
	}
}

// dial opens a connection and sends the start of a request.
func dial(t *testing.T, s *servertest.Server, format string, args ...any) net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.URL, "http://")))
	t.Cleanup(func() { conn.Close() })
	if err := conn.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	must(fmt.Fprintf(conn, format, args...))
	return conn
}

func statusOn(conn net.Conn) int {
	resp := must(http.ReadResponse(bufio.NewReader(conn), nil)) //nolint:bodyclose // The next line does.
	resp.Body.Close()
	return resp.StatusCode
}

const postHead = "POST /v1/suggestions HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"

func TestSlowSendersAreCutOff(t *testing.T) {
	config := keyed()
	config.ClientTimeout = 500 * time.Millisecond
	s := servertest.Start(t, config)
	headless, stalled, refused := dial(t, s, "GET /healthz HT"), dial(t, s, postHead+"{", fullKey, 100), dial(t, s, postHead+"{", "wrong", 100)
	trickling := dial(t, s, postHead, fullKey, 1<<20)
	go func() {
		for err := error(nil); err == nil; time.Sleep(10 * time.Millisecond) {
			_, err = trickling.Write([]byte(" "))
		}
	}()
	for name, conn := range map[string]net.Conn{"headless": headless, "refused": refused, "trickling": trickling} {
		if _, err := io.Copy(io.Discard, conn); err != nil && err.(net.Error).Timeout() { //nolint:errorlint // It comes straight from the connection.
			t.Errorf("the %s request was never cut off", name)
		}
	}
	if got := statusOn(stalled); got != 408 {
		t.Errorf("the stalled request got %d", got)
	}
	if got := statusOn(dial(t, s, postHead, fullKey, server.DefaultMaxBody+1)); got != 413 {
		t.Errorf("a body that was too long, and never sent, got %d", got)
	}
}
