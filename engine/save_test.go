package engine_test

import (
	"errors"
	"io"
	"testing"
)

func TestASaveHoldsEveryInstanceOfAnyNumber(t *testing.T) {
	for _, n := range []int{0, 1, 255, 256, 257, 1000} {
		g := start(t, people+"instances:\n"+listed("person", n))
		g.wait(1)
		before := g.snapshot()
		g.World = restore(t, save(t, g.World))
		same(t, g.snapshot(), before)
	}
}

// A smallDisk takes so many bytes.
type smallDisk int

func (d *smallDisk) Write(p []byte) (int, error) {
	if *d -= smallDisk(len(p)); *d < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestASaveThatCannotBeWrittenIsAnError(t *testing.T) {
	g := start(t, people+"instances:\n"+listed("person", 3000))
	size := len(save(t, g.World))
	for _, room := range []int{0, size / 2, size - 1} {
		if err := g.Save(new(smallDisk(room))); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("with room for %d of %d bytes: %v", room, size, err)
		}
	}
}
