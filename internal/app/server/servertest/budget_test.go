package servertest_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/internal/base/memory"
)

// The budget is the process's, so these tests have a package of their own and take turns.
const budget = 256 << 20

func start(t *testing.T) *servertest.Server {
	t.Cleanup(memory.SetLimit(budget))
	runtime.GC()
	done, peak := make(chan struct{}), make(chan uint64)
	go func() {
		sample, most := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0)
		for {
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(time.Millisecond):
				metrics.Read(sample)
				most = max(most, sample[0].Value.Uint64())
			}
		}
	}()
	s := servertest.Start(t, server.Config{})
	t.Cleanup(func() {
		close(done)
		if most := <-peak; most > budget*5/4 {
			t.Errorf("the heap reached %d MiB of a budget of %d", most>>20, budget>>20)
		}
	})
	return s
}

func grid(side int, rules string) string {
	return fmt.Sprintf("kbd: 1\n%s\ninstances: {ann: {class: person}, rocks: {class: rock, grid: {count: [%d, %d, 1], spacing: [1, 1, 0]}}}", rules, side, side)
}

const plain = "classes: {rock: {}, person: {}}"

func planIn(world string) string {
	text, _ := json.Marshal(world)
	return fmt.Sprintf(`{"world": %s, "actor": "ann", "goal": "true"}`, text)
}

// gzipped packs a text whose middle is repeated so many thousand times.
func gzipped(start, middle string, thousands int, end string) string {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = packer.Write([]byte(start))
	block := bytes.Repeat([]byte(middle), 1000)
	for range thousands {
		_, _ = packer.Write(block)
	}
	_, _ = packer.Write([]byte(end))
	packer.Close()
	return packed.String()
}

// tiles asks for the import of a square map that is painted with one tile.
func tiles(side int, class string, place bool) string {
	packed := gzipped("", "\x01\x00\x00\x00", side*side/1000, "")
	level := fmt.Appendf(nil, `<map orientation="orthogonal" tilewidth="8" tileheight="8"><tileset firstgid="1"><tile id="0" class="%s"/></tileset>
<layer width="%d" height="%[2]d"><data encoding="base64" compression="gzip">%s</data></layer></map>`, class, side, base64.StdEncoding.EncodeToString([]byte(packed)))
	body, _ := json.Marshal(api.LevelRequest{Files: []api.LevelFile{{Name: "map.tmx", Data: level}}, Tiles: place})
	return string(body)
}

func TestNoSmallRequestTakesMoreThanTheBudget(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	save := gzipped(`{"format":"kbd save","version":1,"state":{"things":[`, "{},", 10_000, "{}]}}")
	backup := gzipped(`{"kbd_backup":1} {"library":"a","text":"`, "AAAA", 50_000, `"} {"end":true}`)
	for name, c := range map[string]struct{ world, method, path, body string }{
		"a grid too large for any server": {"", "POST", "/v1/plans", planIn(grid(1400, plain))},
		"grids that fit one at a time":    {"", "POST", "/v1/plans", planIn(grid(330, plain))},
		"long names in every instance":    {"", "PUT", "/v1/worlds/w", grid(100, fmt.Sprintf("attributes: {? %[1]s : {}}\nclasses: {rock: {attributes: [%[1]s]}, person: {}}", strings.Repeat("a", 50_000)))},
		"a save that unpacks":             {"", "PUT", "/v1/worlds/w/save", save},
		"a backup that unpacks":           {"", "PUT", "/v1/backup", backup},
		"a map's packed tiles":            {"", "POST", "/v1/drafts/levels", tiles(8000, "torch", false)},
		"a map's tiles as instances":      {"", "POST", "/v1/drafts/levels", tiles(400, "torch", true)},
		"a long name for every tile":      {"", "POST", "/v1/drafts/levels", tiles(100, long, true)},
		"a long name in every answer": {
			grid(8, "classes: {person: {}, rock: {model: "+long+"}}"),
			"POST", "/v1/worlds/w/questions", `{"questions": [` + strings.Repeat(`{"instances": {}},`, 99) + `{"instances": {}}]}`,
		},
		"a long name in every event": {
			grid(1, "classes: {person: {services: {quarry: {do: [{create: rock}]}}}, rock: {stacks: false, model: "+long+"}}"),
			"POST", "/v1/worlds/w/step", `{"seconds": 300}`,
		},
		"things that multiply": {
			"kbd: 1\nclasses: {rock: {services: {split: {every: 0.1 s, do: [{create: rock}, {create: rock}]}}}}\ninstances: {r: {class: rock}}",
			"POST", "/v1/worlds/w/step", `{"seconds": 3}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			if got := s.Do("PUT", "/v1/worlds/w", c.world); c.world != "" && got.Status != 201 {
				t.Fatal(got.Body)
			}
			var all sync.WaitGroup
			answers := make([]servertest.Response, 16)
			if c.world != "" {
				answers = answers[:2] // A world takes its steps one by one.
			}
			for i := range answers {
				all.Go(func() { answers[i] = s.Do(c.method, c.path, c.body) })
			}
			all.Wait()
			refused := 0
			for _, got := range answers {
				if (got.Status == 413 || got.Status == 429) && strings.Contains(got.Body, "--max-memory") {
					refused++
				} else if got.Status != 200 {
					t.Errorf("%d: %.300s", got.Status, got.Body)
				}
			}
			if someFit := strings.Contains(name, "that fit"); refused == 0 || someFit == (refused == len(answers)) {
				t.Errorf("%d of %d were refused: %s", refused, len(answers), answers[0].Body)
			}
			if got := s.Do("GET", "/v1/worlds/w", ""); c.world != "" && !strings.Contains(got.Body, `"tick":0`) {
				t.Errorf("after the refused steps: %s", got.Body)
			}
			if got := s.Do("POST", "/v1/plans", planIn(grid(3, plain))); got.Status != 200 {
				t.Errorf("a small plan afterwards: %s", got.Body)
			}
		})
	}
}

func TestForksStopAtTheBudgetAndDeletingMakesRoom(t *testing.T) {
	s := start(t)
	if got := s.Do("PUT", "/v1/worlds/0", grid(250, plain)); got.Status != 201 {
		t.Fatal(got.Body)
	}
	fork := func(i int) int { return s.Do("POST", "/v1/worlds/0/forks", fmt.Sprintf(`{"id": "%d"}`, i)).Status }
	n, got := 1, fork(1)
	for ; n < 100 && got == 201; got = fork(n) {
		n++
	}
	if n < 3 || got != 429 {
		t.Fatalf("fork %d got %d", n, got)
	}
	if _, err := s.Step(t.Context(), "1", api.StepRequest{Seconds: 1}); err != nil {
		t.Errorf("a step beside the refused forks: %v", err)
	}
	for i := 1; i < n; i++ {
		if err := s.DeleteWorld(t.Context(), fmt.Sprint(i)); err != nil {
			t.Fatal(err)
		}
	}
	if got := fork(1); got != 201 {
		t.Errorf("a fork after deleting the others got %d", got)
	}
}

func TestStalledReadersHoldLittle(t *testing.T) {
	s := start(t)
	if got := s.Do("PUT", "/v1/worlds/w", grid(200, plain)); got.Status != 201 {
		t.Fatal(got.Body)
	}
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const readers = 5
	before := live()
	for range readers {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprint(conn, "GET /v1/worlds/w/instances HTTP/1.1\r\nHost: localhost\r\n\r\n")
		status := make([]byte, 12)
		if _, err := conn.Read(status); err != nil || string(status) != "HTTP/1.1 200" {
			t.Fatal(string(status), err)
		}
	}
	held, text := (live()-before)/readers, s.Do("GET", "/v1/worlds/w/instances", "").Body
	var list api.Instances
	if err := json.Unmarshal([]byte(text), &list); err != nil || len(list.Instances) < 200*200 || held > len(text)/4 {
		t.Errorf("each reader holds %d bytes for %d, with %d instances: %v", held, len(text), len(list.Instances), err)
	}
}

func TestLargeBodiesShareTheBudgetAndSmallOnesGoOn(t *testing.T) {
	s := start(t)
	const size = 30 << 20
	spaces, refused := bytes.Repeat([]byte(" "), 1<<20), false
	for i := 0; i < 12 && !refused; i++ {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(conn, "POST /v1/suggestions HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", size+1)
		for sent := 0; sent < size && !refused; sent += len(spaces) {
			_, err = conn.Write(spaces)
			refused = err != nil
		}
	}
	if got := s.Do("POST", "/v1/plans", planIn(grid(3, plain))); !refused || got.Status != 200 {
		t.Errorf("a large body was refused: %v; a small one got %s", refused, got.Body)
	}
}
