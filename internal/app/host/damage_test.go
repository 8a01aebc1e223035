package host

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
)

// A folder is a store's files by name.
type folder map[string][]byte

// readFolder leaves out the reserve's filler, and most of the zeros that end the logs in use.
func readFolder(dir string) folder {
	files := folder{}
	for _, entry := range must(os.ReadDir(dir)) {
		file := must(os.Open(filepath.Join(dir, entry.Name())))
		data := must(io.ReadAll(io.LimitReader(file, 2<<20)))
		file.Close()
		if entry.Name() == "kbd.reserve" {
			data = data[:min(len(data), 100)]
		} else if len(data) == 2<<20 {
			data = data[:len(bytes.TrimRight(data, "\x00"))+100]
		}
		files[entry.Name()] = data
	}
	return files
}

func (f folder) write(t *testing.T) string {
	dir := t.TempDir()
	for name, data := range f {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func openFolder(t *testing.T, dir string) (_ bench, stop func(), _ error) {
	s, err := store.OpenBadger(dir, slog.New(slog.DiscardHandler))
	if err != nil {
		return bench{}, nil, err
	}
	b := open(t, Config{Store: s})
	return b, func() { b.want(b.Close(), nil); b.want(s.Close(), nil) }, nil
}

// damages gives copies of a file that are spoilt in different ways. nil is for no file.
func damages(data []byte, random *rand.Rand) map[string][]byte {
	all := map[string][]byte{"deleted": nil}
	if used := len(bytes.TrimRight(data, "\x00")); used > 0 {
		for _, length := range []int{0, max(0, used-5), random.IntN(used)} {
			all[fmt.Sprint("cut at ", length)] = data[:length]
		}
		for _, at := range []int{0, used - 1, random.IntN(used), random.IntN(used), random.IntN(used)} {
			flipped := slices.Clone(data)
			flipped[at] ^= 1 << random.IntN(8)
			all[fmt.Sprint("flipped at ", at)] = flipped
		}
	}
	return all
}

// TestASalvageThatGoesBackSaysSo damages a table at many places. Some hold the world's last heads, but not its journal.
func TestASalvageThatGoesBackSaysSo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	b, stop, err := openFolder(t, dir)
	b.want(err, nil)
	b.put("w", mint, Clock{})
	for range 100 {
		b.step("w", 0.1, addCoin)
	}
	stop()
	whole := readFolder(dir)
	const table = "000001.sst"
	for at := 0; at < len(whole[table]); at += len(whole[table]) / 40 {
		files := maps.Clone(whole)
		files[table] = slices.Clone(whole[table])
		files[table][at] ^= 1
		salvaged, findings, err := store.Salvage(files.write(t))
		b.want(err, nil)
		after := open(t, Config{Store: salvaged})
		if slices.Contains(must(after.IDs(after.ctx)), "w") && after.tick("w") != 100 && !strings.Contains(fmt.Sprint(findings), "lost its last steps") {
			t.Errorf("with byte %d changed the world is at tick %d, and the findings are %q", at, after.tick("w"), findings)
		}
	}
}

// TestEachFileOfBadgerIsDamagedInTurn finds the store whole, or else refused by the file's name, unchanged, and fit for a salvage.
func TestEachFileOfBadgerIsDamagedInTurn(t *testing.T) {
	t.Parallel()
	dir, libraries := t.TempDir(), map[string]string{"small": mint, "large": mint + strings.Repeat("# This goes to a value log.\n", 200)}
	var first, last Status
	var events []engine.Event
	var crashed folder
	for run := range 2 {
		b, stop, err := openFolder(t, dir)
		if err != nil {
			t.Fatal(err)
		} else if run == 0 {
			first = b.put("w", mint, Clock{})
		}
		name := []string{"small", "large"}[run]
		_, _, err = b.PutLibrary(b.ctx, name, []byte(libraries[name]), store.Any)
		b.want(err, nil)
		for range 15 {
			events = append(events, b.step("w", 0.1, addCoin).Events...)
		}
		last, crashed = must(b.Status(b.ctx, "w")), readFolder(dir)
		stop()
	}

	check := func(t *testing.T, name string, files folder) {
		dir := files.write(t)
		before := readFolder(dir)
		b, stop, refusal := openFolder(t, dir)
		if refusal == nil {
			defer stop()
			b.same([]any{must(b.Status(b.ctx, "w")), must(b.Events(b.ctx, "w", first.Cursor, 1000)).Events}, []any{last, events})
			for name, text := range libraries {
				b.same(string(must(b.Library(b.ctx, name)).Data), text)
			}
			b.same(b.step("w", 0.1).Tick, last.Tick+1)
			return
		}
		b = open(t, Config{})
		if _, there := files[name]; !there && filepath.Ext(name) == ".mem" { // Nothing records a log's name.
			name = ".mem"
		}
		b.want(refusal, store.ErrDamaged, name)
		salvaged, findings, err := store.Salvage(dir)
		b.want(err, nil)
		after := readFolder(dir)
		b.same([]bool{maps.EqualFunc(before, after, bytes.Equal), len(findings) > 0}, []bool{true, true})

		var backup bytes.Buffer
		b.want(Backup(b.ctx, salvaged, Files{}, &backup), nil)
		n := must(b.Restore(b.ctx, bytes.NewReader(backup.Bytes())))
		for _, id := range must(b.IDs(b.ctx)) {
			b.same(b.coins(id), float64(b.tick(id))) // It is as it was after some step.
			b.want(errOf(b.Events(b.ctx, id, last.Cursor, 1)), ErrExpired)
		}
		for _, d := range must(b.Libraries(b.ctx)) {
			b.same(string(must(b.Library(b.ctx, d.Name)).Data), libraries[d.Name])
		}
		if name == "MANIFEST" || name == "KEYREGISTRY" { // They hold no data.
			b.same([]any{n, b.tick("w")}, []any{Contents{Worlds: 1, Libraries: 2}, last.Tick})
		}
	}
	for state, whole := range map[string]folder{"stopped": readFolder(dir), "crashed": crashed} {
		random := rand.New(rand.NewPCG(1, 2))
		for _, name := range slices.Sorted(maps.Keys(whole)) {
			for how, data := range damages(whole[name], random) {
				files := maps.Clone(whole)
				if files[name] = data; data == nil {
					delete(files, name)
				}
				t.Run(strings.Join([]string{state, name, how}, " "), func(t *testing.T) { check(t, name, files) })
			}
		}
	}
}
