package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
)

// maxBackupBytes bounds an uploaded backup, which waits in a temporary file and not in memory.
const maxBackupBytes = 16 << 30

// storeRoutes adds the routes for the whole store.
func (s *Server) storeRoutes(w *worlds) {
	op := func(id, method, summary, description string) huma.Operation {
		return huma.Operation{
			OperationID: id, Method: method, Path: "/v1/backup", Summary: summary, Description: description,
			Tags: []string{"operators"}, Errors: []int{http.StatusConflict, http.StatusServiceUnavailable},
		}
	}
	route(s, fullKey(giving(gzipType, "A backup", op("get-backup", http.MethodGet, "Back up every world, library, correction and fact",
		"Worlds go on meanwhile, and each has all that was acknowledged before the request. Events and imported knowledge aren't included. If a part of the store is damaged, the answer is 409."))),
		func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
			if err := w.TryBackup(ctx); err != nil { // A status can't be changed once the stream has begun.
				return nil, refusalOf("", err)
			}
			return &huma.StreamResponse{Body: func(out huma.Context) {
				out.SetHeader("Content-Type", gzipType)
				if err := w.Backup(ctx, out.BodyWriter()); err != nil {
					s.log.Warn("a backup was cut short", "error", err)
					panic(http.ErrAbortHandler)
				}
			}}, nil
		})

	restore := op("put-backup", http.MethodPut, "Restore a backup",
		"Its worlds and libraries replace any with their names, and the others stay. Its corrections and facts are added to the server's. A backup that is damaged, or has more worlds than there is room for, changes nothing. Each restored world has a new event log.")
	restore.MaxBodyBytes = maxBackupBytes
	restore.RequestBody = &huma.RequestBody{Required: true, Description: "A backup", Content: giving(gzipType, "", restore).Responses["200"].Content}
	route(s, restore, w.restoreBackup)
}

// upload leaves a request's body unread.
type upload struct{ body io.Reader }

func (u *upload) Resolve(ctx huma.Context) []error {
	u.body = humagin.Unwrap(ctx).Request.Body
	return nil
}

func (w *worlds) restoreBackup(ctx context.Context, in *upload) (*reply[api.Restored], error) {
	file, err := os.CreateTemp("", "kbd-backup-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	size, err := io.Copy(file, in.body)
	if _, ours := errors.AsType[*os.PathError](err); ours {
		return nil, err
	} else if err != nil {
		return nil, &frameworkProblem(http.StatusBadRequest, "cannot read request body", err).(*problemResponse).Problem
	}
	restored, err := w.Restore(ctx, io.NewSectionReader(file, 0, size))
	if errors.Is(err, host.ErrInvalid) {
		start := make([]byte, gzipHeaderBytes)
		n, _ := file.ReadAt(start, 0) // It may be shorter.
		err = withCurlHint(start[:n], err)
	}
	return answer(api.Restored(restored), refusalOf("", err))
}
