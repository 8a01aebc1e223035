package host

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

func TestABackupHoldsCorrectionsAndFacts(t *testing.T) {
	t.Parallel()
	const corrections, facts, lore = "# Ours.\r\nignore   prop\r\nignore lod\r\n", "mithril is a metal # Rare.\n", "lembas is a bread\n"
	node := func(s store.Store, files folder) (bench, string) {
		dir := files.write(t)
		return open(t, Config{Store: s, Files: FilesOf(dir, filepath.Join(dir, "corrections.txt"), []string{filepath.Join(dir, "lore.txt")})}), dir
	}
	original := folder{"corrections.txt": []byte(corrections), "facts.txt": []byte(facts), "lore.txt": []byte(lore)}
	b, dir := node(nil, original)
	var backup bytes.Buffer
	b.want(b.Backup(b.ctx, &backup), nil)
	restore := func(b bench, dir string, want folder) {
		t.Helper()
		for range 2 {
			b.same(must(b.Restore(b.ctx, bytes.NewReader(backup.Bytes()))), Contents{Corrections: 2, Facts: 2})
			b.same(readFolder(dir), want)
		}
	}
	restore(b, dir, original)

	b, dir = node(nil, nil)
	restore(b, dir, folder{"corrections.txt": []byte(corrections), "facts.txt": []byte(facts + lore)})

	b, dir = node(nil, folder{"corrections.txt": []byte("ignore prop\nignore later"), "facts.txt": []byte(lore)})
	restore(b, dir, folder{"corrections.txt": []byte("ignore prop\nignore later\nignore lod\n"), "facts.txt": []byte(lore + facts)})

	mistaken, dir := node(nil, folder{"corrections.txt": []byte("ignroe prop\n")})
	var kept bytes.Buffer
	mistaken.want(mistaken.Backup(b.ctx, &kept), nil)
	mistaken.want(os.Remove(filepath.Join(dir, "corrections.txt")), nil)
	must(mistaken.Restore(b.ctx, bytes.NewReader(kept.Bytes())))
	mistaken.same(readFolder(dir), folder{"corrections.txt": []byte("ignroe prop\n")})

	// Nodes share their corrections through Redis, where a restore also replaces damaged ones.
	r := redistest.For(t, 0)
	shared := must(store.OpenRedis(b.ctx, r.URL(), slog.Default()))
	t.Cleanup(func() { shared.Close() })
	b, dir = node(shared, nil)
	b.want(AddCorrections(b.ctx, shared, []string{"ignore", "lost"}), nil)
	must(redisClient(t, r).Del(b.ctx, "kbd:{corrections}:data").Result())
	b.want(b.TryBackup(b.ctx), ErrBroken, "corrections")
	restore(b, dir, folder{"facts.txt": []byte(facts + lore)})
	b.same(b.Corrections(), [][]string{{"ignore", "prop"}, {"ignore", "lod"}})
}
