package server_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

func TestWhatCouldBeMisreadChangesNothing(t *testing.T) {
	onOneAndOnSeveral(t, func(t *testing.T, servers []*servertest.Server) {
		s, ctx := servers[0], t.Context()
		const w = "/v1/worlds/w"
		must(s.PutWorld(ctx, "w", []byte(firstRules), api.WorldOptions{}))
		save := string(must(s.Save(ctx, "w")))
		var backup bytes.Buffer
		if err := s.Backup(ctx, &backup); err != nil {
			t.Fatal(err)
		}
		before := must(s.Step(ctx, "w", api.StepRequest{Seconds: 1}))
		asCurlSends := strings.NewReplacer("\x00", "", "\r", "", "\n", "").Replace
		ifMatch := []string{"If-Match", `"1"`}
		askInTurn(t, servers, []hostingExchange{
			{"PUT " + w + "/save?dry_run", save, 422, `"query.dry_run","message":"it has no value; write dry_run=true`, nil},
			{"PUT " + w + "/library?dry_run=", secondRules, 422, "no value", nil},
			{"PUT " + w + "/save?dry%5Frun", save, 422, "no value", nil},
			{"PUT " + w + "/save?dry_run=true;paused=true", save, 422, "put & between", nil},
			{"PUT " + w + "/save?dry_run=true%", save, 422, "%25", nil},
			{"PUT " + w + "/save?dry_run=false&dry_run=true", save, 422, "twice", nil},
			{"PUT " + w + "/save?library=", save, 422, "query.library", nil},
			{"PUT " + w + "/save?dryrun", save, 422, "unknown query parameter", nil},
			{"PUT " + w + "?clock=server&paused", firstRules, 422, "query.paused", nil},
			{"GET " + w + "/instances?class=", "", 422, "query.class", nil},
			{"GET " + w + "/instances?class=hero&class=hero", "", 422, "twice", nil},
			{"GET " + w + "/instances?at=0,0,0&at=1,1,1", "", 422, "twice", nil},
			{"GET " + w + "/events?after=&", "", 200, "", nil},
			{"GET " + w + "/events?access_token=x&after=%", "", 422, "query.after", nil},
			{"GET /v1/suggestions?name=chair&scene=table&scene=lamp", "", 200, "", nil},
			{"POST /v1/next-objects", `{"name": "chair", "assets": ["table"], "limit": 0}`, 422, "body.limit", nil},
			{"GET /v1/suggestions?name=chair&name=table", "", 422, "twice", nil},

			{"POST " + w + "/step", `{"seconds": 1, "Seconds": 2}`, 422, "body.Seconds", nil},
			{"POST " + w + "/step", `{"commands": [{"type": "spawn", "class": "hero", "Class": "x"}]}`, 422, "body.commands[0].Class", nil},
			{"POST " + w + "/step", `{"commands": [{"type": "spawn", "class": "x", "attributes": {"a": 1, "A": 2}}]}`, 200, "unknown class", nil},
			{"PUT " + w + "/library", `{"library": {"kbd": 1}, "Library": {"kbd": 1}}`, 422, "body.Library", nil},
			{"PUT " + w + "/library", `{"library": {"kbd": 1}, "library": {"kbd": 1}}`, 422, "twice", nil},
			{"PUT " + w + "/library", `{"library": {"kbd": 1}, "renames": {"Classes": {}}}`, 422, "body.renames.Classes", nil},
			{"PUT " + w + "/library", `{"library": "b"}`, 422, `not a name; for a stored library, give {\"kbd\": 1, \"include\": [\"b\"]}`, nil},
			{"PUT " + w + "/save", asCurlSends(save), 422, "--data-binary", nil},
			{"PUT /v1/backup", asCurlSends(backup.String()), 422, "--data-binary", nil},

			{"PUT " + w, firstRules, 422, "If-Match", ifMatch},
			{"PUT " + w + "/save", save, 422, "If-Match", ifMatch},
			{"DELETE " + w, "", 422, "If-Match", ifMatch},
			{"PUT " + w + "/library", secondRules, 422, "If-None-Match", []string{"If-None-Match", "*"}},
		}...)
		if got := s.Do("PUT", w+"/library", `{"library": "kbd: 7"}`); got.Status != 422 || strings.Contains(got.Body, "curl") {
			t.Errorf("a file within JSON: %d %s", got.Status, got.Body)
		}
		if after := must(s.World(ctx, "w")); after.Tick != before.Tick || after.Cursor != before.Cursor {
			t.Errorf("the world has changed: %+v", after)
		}
	})
}
