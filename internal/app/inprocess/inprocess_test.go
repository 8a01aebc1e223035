package inprocess

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func baked(name string) string {
	file := must(world.Parse(name, must(fixtures.FS.ReadFile(name))))
	return string(must(must(affordance.Bake(file)).File.MarshalJSON()))
}

func problemOf(body []byte) (p wire.Problem) {
	_ = json.Unmarshal(body, &p)
	return p
}

const (
	inn   = "/v1/worlds/caf%C3%A9%2F1"
	coins = `{"kbd": 1, "attributes": {"shine": {"default": 1}}, "classes": {"coin": {"attributes": {"shine": 2}}}, "instances": {"a": {"class": "coin"}}}`
)

// Each request has its status, so that two equal refusals can't pass for a success.
const requests = `
201 PUT W?seed=18446744073709551615 RESTAURANT
200 PUT W RESTAURANT
200 GET W
200 POST W/step {}
200 POST W/step {"seconds": 12.34, "after_tick": 0.0, "commands": null}
200 POST W/step {"commands": [{"type": "set", "id": "customer", "attributes": {"hunger": 9e1}}, {"type": "remove", "id": "<nobody>"}]}
200 POST W/plans {"actor": "waitress", "goal": "holds(actor, vase)", "nodes": 5000.0}
200 POST W/questions {"questions": [{"actions": {"actor": "customer", "refused": true}}, {"instances": {"near": "customer", "limit": 0}}, {}]}
200 GET W/instances
200 GET W/instances?at=1,2.5,0&within=3&limit=2&stock=true
200 GET W/instances/customer
200 GET W/instances/waitress/mind
200 GET W/actions?actor=waitress&useful=true&within=4
200 GET W/processes?instance=chair
200 GET W/save
201 POST W/forks {"id": "twin"}
200 POST /v1/worlds/twin/step {"seconds": 60}
200 POST W/step {"seconds": 60}
200 GET W/report
201 PUT /v1/worlds/later/save SAVE
200 POST /v1/worlds/later/step {"seconds": 30}
201 PUT /v1/worlds/drill DRILL
200 GET /v1/worlds/drill/scenario
201 PUT /v1/worlds/c COINS
200 POST /v1/worlds/c/step {"commands": [{"type": "set", "id": "a", "attributes": {"shine": 5}}]}
409 PUT /v1/worlds/c/library GLEAM
200 PUT /v1/worlds/c/library?dry_run=true GLEAM
422 PUT /v1/worlds/c/library?rename=shine GLEAM
422 PUT /v1/worlds/c/library {"library": "coast"}
422 PUT /v1/worlds/c/library {"library": GLEAM, "Renames": {}}
200 PUT /v1/worlds/c/library?rename=attributes:shine:gleam {"library": GLEAM, "previous": COINS}
200 POST /v1/worlds/c/step {}
200 GET /v1/worlds/c/instances/a
204 DELETE /v1/worlds/c
200 GET /v1/worlds
404 DELETE /v1/worlds/c
404 POST /v1/worlds/c/step {}
404 GET W/instances/nobody
404 GET W/instances/nobody/mind
404 GET W/scenario
404 GET /v2
405 GET W/step
409 POST W/forks {"id": "twin"}
412 POST W/step {"after_tick": 3}
400 POST W/step
400 POST W/step {"seconds": 0,5}
400 POST W/step {"seconds": 1, "seconds": 2}
400 POST W/step {} {}
422 POST W/step []
422 POST W/step {"Seconds": 1}
422 POST W/step {"seconds": "1"}
422 POST W/step {"seconds": -1}
422 POST W/step {"seconds": 1e9}
422 POST W/step {"after_tick": 0.5}
422 POST W/step {"commands": [null]}
422 POST W/step {"commands": [{}]}
422 POST W/step {"commands": [{"type": "dance"}]}
422 POST W/step {"commands": [{"type": "go", "actor": "customer", "at": [1, null, 0]}]}
422 POST W/step {"commands": [{"type": "stop", "actor": "customer", "quickly": true}]}
422 POST W/step?dry_run=true {}
422 POST W/plans {"actor": "waitress"}
422 POST W/plans {"actor": "waitress", "goal": "1 +"}
422 POST W/plans {"actor": "waitress", "goal": "eat", "timeout_seconds": 61}
422 POST W/forks {"id": ".."}
422 GET W/actions
422 GET W/instances?limit=few
422 GET W/instances?limit=1&limit=2
422 GET W/instances?stock
422 GET W/instances?within=1,5
422 GET W/instances?colour=red
422 GET W/instances?class=unicorn
422 PUT W?seed=-1 COINS
422 PUT W {"kbd": 1, "instances": {"x": {"class": "nothing"}}}
422 PUT W/save COINS
200 GET W/save`

func TestItHasTheServersRoutesAboutAWorld(t *testing.T) {
	var document struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal([]byte(servertest.Start(t, server.Config{}).Do("GET", "/openapi.json", "").Body), &document); err != nil {
		t.Fatal(err)
	}
	var lacking []string
	for path, methods := range document.Paths {
		path = regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "*")
		for method := range methods {
			if method = strings.ToUpper(method); strings.HasPrefix(path, "/v1/worlds") && routes[path][method] == nil {
				lacking = append(lacking, method+" "+path)
			}
		}
	}
	slices.Sort(lacking)
	// These are about hosting.
	if want := []string{"GET /v1/worlds/*/events", "POST /v1/worlds/*/keepalive", "PUT /v1/worlds/*/clock"}; !slices.Equal(lacking, want) {
		t.Errorf("the library lacks %q, and should lack only %q", lacking, want)
	}
}

func TestItAnswersAsTheServerDoes(t *testing.T) {
	s, rt, cursor := servertest.Start(t, server.Config{}), &Runtime{}, regexp.MustCompile(`"cursor":"[^"]*"`)
	files := strings.NewReplacer("RESTAURANT", baked("restaurant.yaml"), "DRILL", baked("fire-drill.yaml"), "COINS", coins, "GLEAM", strings.ReplaceAll(coins, "shine", "gleam"))
	var saved string
	for line := range strings.Lines(requests[1:]) {
		fields := append(strings.SplitN(strings.TrimSpace(line), " ", 4), "")
		method, path, body := fields[1], strings.Replace(fields[2], "W", inn, 1), files.Replace(fields[3])
		if body == "SAVE" {
			body = saved
		}
		want, got := s.Do(method, path, body), rt.Call(method, path, []byte(body))
		switch {
		case fmt.Sprint(got.Status) != fields[0] || want.Status != got.Status:
			t.Errorf("%sgot %d %.300s\nand from the server %d %.300s", line, got.Status, got.Body, want.Status, want.Body)
		case got.Status >= 400:
			if a, b := problemOf(got.Body), problemOf([]byte(want.Body)); a.Code != b.Code || a.Title != b.Title || a.Detail == "" {
				t.Errorf("%sgot %+v, and from the server %+v", line, a, b)
			}
		case method == "GET" && strings.HasSuffix(path, "/save"):
			if saved = want.Body; saved != string(got.Body) {
				t.Errorf("%sthe saves differ", line)
			}
		case cursor.ReplaceAllString(strings.TrimSpace(want.Body), `"cursor":""`) != string(got.Body):
			t.Errorf("%sgot %.600s\nand from the server %.600s", line, got.Body, want.Body)
		}
	}
}

func TestStatusesHaveTheirUsualTitles(t *testing.T) {
	for _, code := range worldapi.Codes() {
		if p := worldapi.Complete(&wire.Problem{Code: code}); p.Title != http.StatusText(p.Status) {
			t.Errorf("%+v", p)
		}
	}
}

func expect(t *testing.T, got Answer, status int, text string) {
	t.Helper()
	if got.Status != status || !bytes.Contains(got.Body, []byte(text)) {
		t.Errorf("got %d %.500s, want %d with %q", got.Status, got.Body, status, text)
	}
}

func TestAWorldWithAssetsHasToBeBaked(t *testing.T) {
	expect(t, new(Runtime).Call("PUT", inn, must(fixtures.FS.ReadFile("restaurant.yaml"))), 422, "bake")
}

func TestAClosedHandleIsRefused(t *testing.T) {
	h, other := Open(), Open()
	expect(t, h.Call("PUT", inn, []byte(coins)), 201, "")
	expect(t, other.Call("GET", inn, nil), 404, "")
	if !h.Close() || h.Close() || Open() == h {
		t.Error("a handle closed twice, or came back")
	}
	expect(t, h.Call("GET", inn, nil), 410, "closed")
	expect(t, Handle(0).Call("GET", inn, nil), 410, "never opened")
}

func TestAPanicCostsOnlyItsWorld(t *testing.T) {
	rt := &Runtime{}
	rt.Call("PUT", inn, []byte(coins))
	rt.Call("PUT", "/v1/worlds/other", []byte(coins))
	saved := rt.Call("GET", inn+"/save", nil).Body
	rt.lookUp("café/1").world = nil
	expect(t, rt.Call("POST", inn+"/step", []byte(`{}`)), 500, "nil pointer")
	expect(t, rt.Call("GET", inn+"/save", nil), 409, "restore a save")
	expect(t, rt.Call("POST", "/v1/worlds/other/step", []byte(`{"seconds": 1}`)), 200, `"tick":10`)
	expect(t, rt.Call("PUT", inn+"/save", saved), 200, "")
	expect(t, rt.Call("POST", inn+"/step", []byte(`{"seconds": 1}`)), 200, `"tick":10`)
}

func TestTooLargeAWorldIsRefused(t *testing.T) {
	defer memory.SetLimit(200 << 20)()
	const crowd = `{"kbd": 1, "classes": {"coin": {}}, "instances": {"a": {"class": "coin", "grid": {"count": [1400, 1400, 1], "spacing": [1, 1, 1]}}}}`
	rt := &Runtime{}
	expect(t, rt.Call("PUT", inn, []byte(crowd)), 413, "200 MiB")
	expect(t, rt.Call("PUT", inn, []byte(coins)), 201, "")
}

func TestADeadlineNeedsNoTimer(t *testing.T) {
	if (deadline{t.Context(), time.Now().Add(time.Hour)}).Err() != nil {
		t.Error("it ended early")
	}
	rt := &Runtime{}
	rt.Call("PUT", inn, []byte(baked("dungeon.yaml")))
	expect(t, rt.Call("POST", inn+"/plans", []byte(`{"actor": "thief", "goal": "holds(actor, necklace)", "timeout_seconds": 1e-9}`)), 200, `"reason":"budget"`)
}

func TestThreadsTakeTurns(t *testing.T) {
	rt := &Runtime{}
	rt.Call("PUT", inn, []byte(coins))
	var threads sync.WaitGroup
	for range 4 {
		threads.Go(func() {
			for range 25 {
				rt.Call("POST", inn+"/step", []byte(`{"seconds": 0.1}`))
				rt.Call("PUT", "/v1/worlds/other/save", rt.Call("GET", inn+"/save", nil).Body)
				rt.Call("POST", "/v1/worlds/other/step", []byte(`{}`))
			}
		})
	}
	threads.Wait()
	expect(t, rt.Call("GET", inn, nil), 200, `"tick":100,`)
}

func FuzzCall(f *testing.F) {
	for line := range strings.Lines(requests[1:]) {
		fields := append(strings.SplitN(strings.TrimSpace(line), " ", 4), "")
		f.Add(fields[1], strings.Replace(fields[2], "W", inn, 1), []byte(strings.NewReplacer("COINS", coins, "customer", "a").Replace(fields[3])))
	}
	f.Fuzz(func(t *testing.T, method, path string, body []byte) {
		rt := &Runtime{}
		rt.Call("PUT", inn, []byte(coins))
		if got := rt.Call(method, path, body); got.Status >= 500 || got.Status >= 400 && problemOf(got.Body).Code == "" {
			t.Errorf("got %d %s", got.Status, got.Body)
		}
	})
}
