package learned

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLogitsAgreeWithPackageMath(t *testing.T) {
	for x := -20 * One; x <= 20*One; x += 7 {
		want := math.Exp(float64(x) / float64(One))
		if got := x.Exp(); math.Abs(got/want-1) > 0.005 {
			t.Fatalf("Exp(%d) is %v, want %v", x, got, want)
		}
		if got := Log(want); got < x-2 || got > x+2 {
			t.Fatalf("Log(%v) is %d, want %d", want, got, x)
		}
	}
}

func TestALayerMultipliesByItsMatrix(t *testing.T) {
	const rows, columns = 11, 5
	random := rand.New(rand.NewPCG(1, 2))
	var data []byte
	in, want := make([]int32, rows), make([]int32, columns)
	for row := range rows {
		in[row] = random.Int32N(3) * (random.Int32N(4000) - 2000)
		for column := range columns {
			weight := random.Int32N(8000) - 4000
			data = append(data, byte(weight), byte(weight>>8))
			want[column] += weight * in[row]
		}
	}
	l, got := newLayer(string(data), rows, nil), make([]int32, columns+1)
	l.apply(in, got)
	for i, sum := range want {
		if got[i] != sum>>weightBits {
			t.Errorf("column %d is %d, want %d", i, got[i], sum>>weightBits)
		}
	}
}

func TestTheWeightsFitTheCode(t *testing.T) {
	m := Builtin()
	if size := len(weights); size > 16_000_000 {
		t.Errorf("the weights take %d bytes", size)
	}
	if len(m.sorts) > maxSorts || len(m.Action("sit")) != 1+len(m.sorts) || len(m.Word("chair").vector) != wordWidth ||
		len(m.Vector("chair.n.01")) != conceptWidth || m.network.name.width != nameWidth/2 || len(m.network.attention) != tokenWidth {
		t.Error("the widths in the weights differ from those in the code")
	}
}

func TestEverySortHasItsTraits(t *testing.T) {
	m := Builtin()
	idle := []string{"townsperson", "townsperson/captive", "townsperson/patient", "guest"}
	for _, s := range m.sorts[1:] {
		if size := s.Size(); min(size[0], size[1], size[2]) <= 0 || len(s.Places()) == 0 ||
			!slices.Contains([]string{"floor", "ground", "surface", "wall", "ceiling", "water", "air", "body"}, s.Rests) {
			t.Errorf("%s measures %v, rests on %q and belongs in %v", s.ID, size, s.Rests, s.Places())
		}
		likely := func(action string) bool { return m.Action(action)[1+s.number] > 128 }
		if likely("feed") && s.Diet == "" && !likely("kiss") && !slices.Contains([]string{"trough", "fodder", "fodder/bale"}, s.ID) {
			t.Errorf("%s has no diet", s.ID)
		}
		if likely("hire") && len(s.Tools()) == 0 && !slices.Contains(idle, s.ID) {
			t.Errorf("%s has no tools", s.ID)
		}
	}
}
