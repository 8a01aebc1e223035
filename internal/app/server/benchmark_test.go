//go:build unix

package server_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/kb"
)

const (
	benchKey    = "a-key-for-benchmarks"
	connections = 8
	// A round's requests go first to the bare handler and then to kbd, so that both meet the same noise.
	roundSize = 4096
)

// BenchmarkSingleSuggestions asks about one name in each request, and about no name twice.
// KBD_DATA chooses the knowledge, which is otherwise the seed.
func BenchmarkSingleSuggestions(b *testing.B) {
	var nouns []string
	taxonomy := kb.Builtin().Taxonomy()
	for c := range kb.Concept(taxonomy.Len()) {
		if file := taxonomy.LexFile(c); file == "noun.artifact" || file == "noun.food" || file == "noun.person" {
			nouns = append(nouns, taxonomy.Words(c)[0])
		}
	}
	random, count := rand.New(rand.NewPCG(1, 2)), 0
	forms := []string{"SM_Prop_%[1]s_%[3]d.fbx", "Props/%[1]sLarge%[3]d.glb", "Old %[1]s %[3]d", "%s_%s_%d"}
	s := servertest.Start(b, server.Config{Keys: []string{benchKey}, DataDir: os.Getenv("KBD_DATA")})
	race(b, s, `"affordances":[{`, func() (requests []request) {
		for range roundSize {
			count++
			name := fmt.Sprintf(forms[count%len(forms)], nouns[random.IntN(len(nouns))], nouns[random.IntN(len(nouns))], count)
			requests = append(requests, request{"GET", "/v1/suggestions?name=" + url.QueryEscape(name), ""})
		}
		return requests
	})
}

// BenchmarkLivePlans plans in 256 live worlds. Before each round, everything in them is put
// somewhere else, and hatches are locked or unlocked, so the plans have six or eight steps.
func BenchmarkLivePlans(b *testing.B) {
	const worlds = 256
	s, ctx := servertest.Start(b, server.Config{Keys: []string{benchKey}}), b.Context()
	for i := range worlds {
		must(s.PutWorld(ctx, fmt.Sprint(i), must(os.ReadFile("testdata/cellar.yaml")), api.WorldOptions{}))
	}
	random := rand.New(rand.NewPCG(1, 2))
	race(b, s, `"found":true,"optimal":true`, func() (requests []request) {
		for i := range worlds {
			locked := random.IntN(4) > 0
			commands := []engine.Command{
				{Type: engine.CommandSet, ID: "trapdoor", Attributes: map[string]any{"locked": locked}},
				{Type: engine.CommandSet, ID: "odo", Attributes: map[string]any{"hunger": 40 + random.IntN(25)}},
			}
			for _, id := range []string{"odo", "bent_key", "long_key", "dropped_token", "box", "pie_stall"} {
				commands = append(commands, engine.Command{Type: engine.CommandMove, ID: id, At: []float64{10 * random.Float64(), 10 * random.Float64(), 0}})
			}
			for _, result := range must(s.Step(ctx, fmt.Sprint(i), api.StepRequest{Seconds: 0.1, Commands: commands})).Results {
				if !result.OK {
					b.Fatal(result.Error)
				}
			}
		}
		for i := range roundSize { // No world is asked the same thing twice.
			body := fmt.Sprintf(`{"actor":"odo","goal":"actor.hunger <= %d"}`, 10+i/worlds)
			requests = append(requests, request{"POST", fmt.Sprintf("/v1/worlds/%d/plans", i%worlds), body})
		}
		return requests
	})
}

type request struct{ method, path, body string }

// A caller makes one request after another over one connection.
type caller func(request) *http.Response

// usualCaller is a client as a program would have it.
func usualCaller(b *testing.B, address string) caller {
	client := &http.Client{Transport: &http.Transport{}}
	b.Cleanup(client.CloseIdleConnections)
	return func(r request) *http.Response {
		req := must(http.NewRequest(r.method, address+r.path, strings.NewReader(r.body)))
		req.Header.Set("Authorization", "Bearer "+benchKey)
		return must(client.Do(req)) //nolint:bodyclose // The load closes it.
	}
}

// leanCaller costs as little as a load tester, and so hides the least of the server's cost.
func leanCaller(b *testing.B, address string) caller {
	var conn net.Conn
	var reader *bufio.Reader
	return func(r request) *http.Response {
		if conn == nil { // The server closes a connection that starts with a long silence.
			conn = must(net.Dial("tcp", strings.TrimPrefix(address, "http://")))
			reader = bufio.NewReaderSize(conn, 16<<10)
			b.Cleanup(func() { conn.Close() })
		}
		must(fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", r.method, r.path, benchKey, len(r.body), r.body))
		return must(http.ReadResponse(reader, nil)) //nolint:bodyclose // The load closes it.
	}
}

// race sends each round to kbd and to a gin handler that gives a constant, with each kind of
// client in turn. It reports kbd's rate as a share of the other's: by the clock, and by the
// processor time that client and server used together, which other programs disturb less.
func race(b *testing.B, s *servertest.Server, want string, round func() []request) {
	router := gin.New()
	answer := func(c *gin.Context) { c.JSON(http.StatusOK, api.Health{Status: "ok"}) }
	router.GET("/v1/suggestions", answer)
	router.POST("/v1/worlds/:id/plans", answer)
	bare := httptest.NewServer(router)
	defer bare.Close()
	loads := map[string][2]*load{
		"usual": {newLoad(b, usualCaller, bare.URL, "ok"), newLoad(b, usualCaller, s.URL, want)},
		"lean":  {newLoad(b, leanCaller, bare.URL, "ok"), newLoad(b, leanCaller, s.URL, want)},
	}
	for b.Loop() {
		for _, pair := range loads {
			requests := round()
			pair[0].send(b, requests)
			pair[1].send(b, requests)
		}
	}
	b.ReportMetric(0, "ns/op")
	for kind, pair := range loads {
		baseline, measured, all := pair[0], pair[1], float64(b.N*roundSize)
		b.ReportMetric(all/measured.wall.Seconds(), kind+"-req/s")
		b.ReportMetric(all/baseline.wall.Seconds(), kind+"-bare-req/s")
		b.ReportMetric(baseline.wall.Seconds()/measured.wall.Seconds(), kind+"-x-bare")
		b.ReportMetric(baseline.cpu.Seconds()/measured.cpu.Seconds(), kind+"-x-bare-by-cpu")
		b.ReportMetric(float64(measured.cpu.Microseconds())/all, kind+"-cpu-µs/req")
	}
}

type load struct {
	callers   []caller
	want      []byte
	wall, cpu time.Duration
}

func newLoad(b *testing.B, connect func(*testing.B, string) caller, address, want string) *load {
	l := &load{want: []byte(want)}
	for range connections {
		l.callers = append(l.callers, connect(b, address))
	}
	return l
}

func (l *load) send(b *testing.B, requests []request) {
	start, startCPU := time.Now(), cpuTime()
	var wg sync.WaitGroup
	for first, call := range l.callers {
		wg.Go(func() {
			var body bytes.Buffer
			for i := first; i < len(requests); i += len(l.callers) {
				resp := call(requests[i])
				body.Reset()
				must(body.ReadFrom(resp.Body))
				if resp.Body.Close(); resp.StatusCode != http.StatusOK || !bytes.Contains(body.Bytes(), l.want) {
					b.Errorf("%s got %s", requests[i], &body)
					return
				}
			}
		})
	}
	wg.Wait()
	l.wall, l.cpu = l.wall+time.Since(start), l.cpu+cpuTime()-startCPU
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
