package host

import (
	"context"
	"errors"

	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/world"
)

// WatchedFile gives the file that was last kept for a world by [Host.KeepWatchedFile], or nil.
func (h *Host) WatchedFile(ctx context.Context, id string) (*world.File, error) {
	d, err := h.store.Document(ctx, store.Watched, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil //nolint:nilnil // The world has never been watched.
	} else if err != nil {
		return nil, h.failure(ctx, err)
	}
	return world.Parse(id, d.Data)
}

// KeepWatchedFile stores the baked file that a watched world has taken,
// so that the next run can tell which edits were made while the server was down.
func (h *Host) KeepWatchedFile(ctx context.Context, id string, baked *world.File) error {
	data, err := baked.MarshalJSON()
	if err != nil {
		return err
	}
	return h.keepWatched(ctx, id, data)
}

func (h *Host) keepWatched(ctx context.Context, id string, data []byte) error {
	_, _, err := h.store.PutDocument(ctx, store.Watched, id, data, store.Any)
	return h.failure(ctx, err)
}
