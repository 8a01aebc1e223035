package extsort

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
)

func TestSortsAndDropsRepeatsAcrossRuns(t *testing.T) {
	for _, limit := range []int{1, 500, 1 << 20} {
		dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
		s := New(dir, limit)
		want := []string{""}
		for range 300 {
			want = append(want, strconv.Itoa(random.IntN(200)))
		}
		for _, record := range want {
			if err := s.Add([]byte(record)); err != nil {
				t.Fatal(err)
			}
		}
		var got []string
		err := s.Each(func(record []byte) error { got = append(got, string(record)); return nil })
		if slices.Sort(want); err != nil || !slices.Equal(got, slices.Compact(want)) {
			t.Errorf("with %d bytes: got %q and %v", limit, got, err)
		}
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%d runs were left", len(left))
		}
	}
}
