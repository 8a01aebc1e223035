package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"time"
)

// Copied counts what [Copy] took over, and names what it left because the name was taken.
type Copied struct {
	Worlds, Libraries int
	Taken             []string
}

// Copy puts the libraries, receipts and worlds of a store that nobody is writing to into
// another, which may be in use. Events come too, so cursors stay good. Nothing is
// overwritten, and so a copy that was cut short can be run again.
func Copy(ctx context.Context, to, from Store) (Copied, error) {
	var copied Copied
	if err := copied.shelf(ctx, to, from, Libraries, &copied.Libraries, "library"); err != nil {
		return copied, err
	}
	// A receipt that is there already is of a key that has been used there, which nobody needs to hear of.
	if err := new(Copied).shelf(ctx, to, from, Receipts, new(int), "receipt"); err != nil {
		return copied, err
	}
	worlds, err := from.Worlds(ctx)
	for i := 0; i < len(worlds) && err == nil; i++ {
		err = copied.note(&copied.Worlds, "world", worlds[i].ID, copyWorld(ctx, to, from, worlds[i].ID))
	}
	return copied, err
}

func (c *Copied) shelf(ctx context.Context, to, from Store, shelf Shelf, count *int, sort string) error {
	list, err := from.Documents(ctx, shelf)
	for i := 0; i < len(list) && err == nil; i++ {
		var d Document
		if d, err = from.Document(ctx, shelf, list[i].Name); err == nil {
			_, _, err = to.PutDocument(ctx, shelf, d.Name, d.Data, Absent)
		}
		err = c.note(count, sort, list[i].Name, err)
	}
	return err
}

func (c *Copied) note(count *int, sort, name string, err error) error {
	switch {
	case err == nil:
		*count++
	case errors.Is(err, ErrStale):
		c.Taken = append(c.Taken, fmt.Sprintf("%s %q", sort, name))
	default:
		return fmt.Errorf("%s %q: %w", sort, name, err)
	}
	return nil
}

func copyWorld(ctx context.Context, to, from Store, id string) error {
	if _, err := to.Info(ctx, id); err == nil {
		return ErrStale
	}
	stored, err := from.Read(ctx, id)
	if err != nil {
		return err
	}
	_, chunks, err := from.Events(ctx, id, 0, math.MaxInt32)
	if err != nil {
		return err
	}
	lease, err := to.Acquire(ctx, id, Claim{Owner: Owner{ID: rand.Text()}, Term: 10 * time.Second, Room: math.MaxInt32})
	if _, held := errors.AsType[*HeldError](err); held {
		return ErrStale
	} else if err != nil {
		return err
	}
	if err = ErrStale; lease.Head.Serial == 0 {
		stored.Serial = 1
		err = to.Write(ctx, lease, Write{Head: stored.Head, Snapshot: stored.Snapshot, Journal: stored.Journal, Chunks: chunks})
	}
	return errors.Join(err, to.Release(ctx, lease))
}
