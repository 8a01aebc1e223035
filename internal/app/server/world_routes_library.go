package server

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/worldapi"
)

const (
	oneLibrary = "/v1/libraries/{name}"
	yamlType   = "application/yaml"
)

func (s *Server) libraryRoutes(w *worlds) {
	migrate := described(worldOp("migrate-world", http.MethodPut, oneWorld+"/library", "Put new rules into a live world", http.StatusNotFound, http.StatusConflict),
		"State is matched by name, and agents plan again. The body is a world file, or an object with that under `library`. "+
			"If state would be lost, the answer is 409 unless `allow_loss` or `dry_run` is set.")
	migrate.SkipValidateBody = true
	route(s, migrate, w.migrate)
	longForm := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[api.MigrationRequest](), true, "")
	s.api.OpenAPI().Paths[migrate.Path].Put.RequestBody.Content["application/json"] = &huma.MediaType{Schema: longForm}

	op := func(id, method, path, summary, description string, statuses ...int) huma.Operation {
		return described(worldOp(id, method, path, summary, append(statuses, http.StatusServiceUnavailable)...), description)
	}
	route(s, op("list-libraries", http.MethodGet, "/v1/libraries", "List the stored libraries", "They come in order of name."),
		func(ctx context.Context, _ *struct{}) (*reply[api.Libraries], error) {
			list, err := w.Libraries(ctx)
			wire := func(d store.Document) api.Library { return api.Library{Name: d.Name, Version: d.Version} }
			return answer(api.Libraries{Libraries: convert(list, wire)}, refusalOf("", err))
		})
	route(s, giving(yamlType, "The library", op("get-library", http.MethodGet, oneLibrary, "Read a stored library",
		"It comes byte for byte as it was stored, with its version as the ETag.")), w.library)
	route(s, creating(op("put-library", http.MethodPut, oneLibrary, "Store a library",
		"A library is a world file that uploads and other libraries can include by name. Live worlds that have included it stay as they are.",
		http.StatusPreconditionFailed)), w.putLibrary)
	route(s, op("delete-library", http.MethodDelete, oneLibrary, "Delete a stored library", "Live worlds that have included it stay as they are.", http.StatusPreconditionFailed),
		func(ctx context.Context, in *struct {
			InLibrary
			IfUnchanged
		},
		) (*struct{}, error) {
			version, err := in.version()
			if err == nil {
				err = w.DeleteLibrary(ctx, in.Name, version)
			}
			return nil, libraryProblem(in.Name, err)
		})
}

// InLibrary is the path of a stored library's routes. huma needs it exported.
type InLibrary struct {
	Name string `path:"name" maxLength:"200" doc:"The library's name"`
}

// IfUnchanged is the condition on a change to a library. huma needs it exported.
type IfUnchanged struct {
	IfMatch     string `header:"If-Match" doc:"Only if the library still has this version, or with * if there is one"`
	IfNoneMatch string `header:"If-None-Match" doc:"With *, only if there is no such library"`
}

func (c IfUnchanged) version() (string, error) {
	// A proxy that compresses makes an ETag weak.
	version := strings.Trim(strings.TrimPrefix(c.IfMatch, "W/"), `"`)
	switch {
	case c.IfNoneMatch == "*" && c.IfMatch == "":
		return store.Absent, nil
	case c.IfNoneMatch != "" || strings.Contains(version, ",") || version == store.Absent || version == "" && c.IfMatch != "":
		return "", problem(api.CodeInvalid, "give either If-Match with one version or *, or If-None-Match with *")
	}
	return version, nil
}

func libraryProblem(name string, err error) error {
	return refusalOf(fmt.Sprintf("library %q: ", name), err)
}

type libraryText struct {
	ContentType string `header:"Content-Type"`
	Sniffing    string `header:"X-Content-Type-Options" hidden:"true"`
	ETag        string `header:"ETag" doc:"The version, in quotes"`
	Length      int    `header:"Content-Length" hidden:"true"`
	Body        []byte
}

func (w *worlds) library(ctx context.Context, in *InLibrary) (*libraryText, error) {
	d, err := w.Library(ctx, in.Name)
	return &libraryText{yamlType, "nosniff", `"` + d.Version + `"`, len(d.Data), d.Data}, libraryProblem(in.Name, err)
}

type storedLibrary struct {
	Status int
	ETag   string `header:"ETag" doc:"The version, in quotes"`
	Body   api.Library
}

func (w *worlds) putLibrary(ctx context.Context, in *struct {
	InLibrary
	IfUnchanged
	RawBody []byte `contentType:"application/yaml" doc:"A world file, YAML or JSON"`
},
) (*storedLibrary, error) {
	ifVersion, err := in.version()
	if err != nil {
		return nil, err
	}
	version, created, err := w.PutLibrary(ctx, in.Name, in.RawBody, ifVersion)
	return &storedLibrary{createdOr(created), `"` + version + `"`, api.Library{Name: in.Name, Version: version}}, libraryProblem(in.Name, fileProblem(in.RawBody, err))
}

// WithRenames is the query of the routes that migrate. huma needs it exported.
type WithRenames struct {
	Rename    []string `query:"rename,explode" doc:"A sort, an old name and a new one, as in attributes:health:life; may be repeated"`
	AllowLoss bool     `query:"allow_loss" doc:"Let go of state that the new rules have no place for"`
}

func (w *worlds) migrate(ctx context.Context, in *struct {
	InWorld
	Once
	WithRenames
	DryRun  bool   `query:"dry_run" doc:"Only report what would happen"`
	RawBody []byte `contentType:"application/yaml" doc:"A world file. It may include std and stored libraries."`
},
) (*reply[api.Migrated], error) {
	library, previous, renames, err := worldapi.ReadMigration(in.RawBody)
	if err != nil {
		return nil, err
	}
	m := host.Migration{DryRun: in.DryRun, Once: in.of(in.RawBody, in.WithRenames)}
	if m.MigrationOptions, err = worldapi.MigrationOptions(renames, in.Rename, in.AllowLoss); err != nil {
		return nil, err
	}
	if len(previous) > 0 {
		baked, err := w.bake(ctx, "previous", previous)
		if err != nil {
			return nil, hostProblem(in.ID, fileProblem(nil, err))
		}
		m.Previous = baked.File
	}
	baked, err := w.bake(ctx, "library", library)
	if err != nil {
		return nil, hostProblem(in.ID, fileProblem(in.RawBody, err))
	}
	m.File = baked.File
	done, err := w.Migrate(ctx, in.ID, m)
	out := api.Migrated{World: describeWorld(in.ID, done.Status), Applied: !in.DryRun, Loses: done.Loses(), Events: done.Events}
	out.Changes, out.Warnings = done.Changes, worldapi.Faults(baked.Warnings)
	return answer(out, hostProblem(in.ID, fileProblem(in.RawBody, err)))
}
