package bench

import (
	"bytes"
	"io"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/kbd/kbd/internal/app/cli"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// kbd runs a command, and returns what it prints.
func kbd(b *testing.B, stdin io.Reader, args ...string) *bytes.Buffer {
	var out bytes.Buffer
	root := cli.Root()
	root.SetIn(stdin)
	root.SetOut(&out)
	root.SetArgs(args)
	if err := root.ExecuteContext(b.Context()); err != nil {
		b.Fatal(err)
	}
	return &out
}

// BenchmarkImport imports the English edges of a generated dump the size of ConceptNet 5.7,
// or with -short a hundredth of that. The baseline is gzip, which only unpacks it.
func BenchmarkImport(b *testing.B) {
	dump, scale := filepath.Join(b.TempDir(), "dump.csv.gz"), 1.0
	if testing.Short() {
		scale = 0.01
	}
	if err := generate(b.Context(), dump, scale); err != nil {
		b.Fatal(err)
	}
	var importing, unpacking time.Duration
	for b.Loop() {
		start := time.Now()
		if err := exec.CommandContext(b.Context(), "gzip", "-dc", dump).Run(); err != nil {
			b.Fatal(err)
		}
		unpacking, start = unpacking+time.Since(start), time.Now()
		kbd(b, nil, "import", "conceptnet", dump, "--data", b.TempDir())
		importing += time.Since(start)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(importing.Seconds()/float64(b.N), "s")
	b.ReportMetric(unpacking.Seconds()/float64(b.N), "baseline-s")
	b.ReportMetric(float64(importing)/float64(unpacking), "ratio")
}
