package host

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
)

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(data))
	w.Close()
	return packed.Bytes()
}

func gunzipped(data []byte) string {
	return string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(data))))))
}

func TestBackupAndRestoreWhileServing(t *testing.T) {
	t.Parallel()
	b := open(t, Config{Lease: time.Hour})
	b.put("w", mint, Clock{})
	keyed := Step{Seconds: 0.1, Commands: []engine.Command{addCoin}, Key: "k"}
	must(b.Step(b.ctx, "w", keyed))
	_, _, err := b.PutLibrary(b.ctx, "rules", []byte(mint), store.Any)
	b.want(err, nil)
	b.want(b.AddCorrection(b.ctx, []string{"ignore", "prop"}), nil)
	var backup bytes.Buffer
	release := b.occupy("w")
	b.want(b.Backup(b.ctx, &backup), nil)
	release()
	last := b.step("w", 1, addCoin)
	b.put("younger", mint, Clock{})
	b.want(b.DeleteLibrary(b.ctx, "rules", store.Any), nil)

	text := gunzipped(backup.Bytes())
	edited := func(from, to string) []byte { return gzipped([]byte(strings.Replace(text, from, to, 1))) }
	for want, damaged := range map[string][]byte{
		"not a backup":                        []byte(mint),
		"cut short":                           backup.Bytes()[:backup.Len()-3],
		"at entry 4: EOF":                     edited(`{"end":true}`, ""),
		"something follows":                   edited(`{"end":true}`, `{"end":true}{}`),
		"version 3, and this release":         edited(`"kbd_backup":2`, `"kbd_backup":3`),
		`world "w" in the backup can't be`:    edited(`"journal":["`, `"journal":["AAAA`),
		`library "std" in the backup can't`:   edited(`"rules"`, `"std"`),
		"corrections in the backup can't be ": edited(`"ignore"`, `"forget"`),
	} {
		b.want(errOf(b.Restore(b.ctx, bytes.NewReader(damaged))), ErrInvalid, want)
		b.same([]any{b.tick("w"), len(must(b.Libraries(b.ctx)))}, []any{last.Tick, 0})
	}

	other := open(t, b.config) // It takes the world from its live owner.
	b.same(must(other.Restore(b.ctx, bytes.NewReader(backup.Bytes()))), Contents{1, 1, 1, 0})
	b.want(errOf(b.Step(b.ctx, "w", Step{})), ErrUnavailable)
	b.same([]any{other.tick("w"), other.coins("w"), must(b.IDs(b.ctx))}, []any{int64(1), 1.0, []string{"w", "younger"}})
	b.same([]any{string(must(b.Library(b.ctx, "rules")).Data), other.Corrections()}, []any{mint, [][]string{{"ignore", "prop"}}})
	b.want(errOf(b.Events(b.ctx, "w", last.Cursor, 10)), ErrExpired)
	b.want(errOf(other.Step(b.ctx, "w", keyed)), ErrExpired, "has been applied")
}

// rewinding does something between the two readings of a backup.
type rewinding struct {
	*bytes.Reader
	then func()
}

func (r rewinding) Seek(offset int64, whence int) (int64, error) {
	r.then()
	return r.Reader.Seek(offset, whence)
}

func TestARestoreNeedsRoomAndSaysHowFarItCame(t *testing.T) {
	t.Parallel()
	from := open(t, Config{})
	from.put("a", mint, Clock{})
	from.put("b", mint, Clock{})
	var backup bytes.Buffer
	from.want(from.Backup(from.ctx, &backup), nil)

	b := open(t, Config{Limits: Limits{Worlds: 2}})
	b.put("a", mint, Clock{})
	b.put("other", mint, Clock{})
	last := b.step("a", 1)
	b.want(errOf(b.Restore(b.ctx, bytes.NewReader(backup.Bytes()))), ErrTooMany, "nothing was restored", "come to 3")
	b.same(b.tick("a"), last.Tick)

	b.want(b.Delete(b.ctx, "other"), nil)
	n, err := b.Restore(b.ctx, rewinding{bytes.NewReader(backup.Bytes()), func() { b.put("other", mint, Clock{}) }})
	b.want(err, ErrTooMany, "after 1 of 2 worlds")
	b.same(n, Contents{Worlds: 1})

	b.want(b.Delete(b.ctx, "other"), nil)
	b.same(must(b.Restore(b.ctx, bytes.NewReader(backup.Bytes()))), Contents{Worlds: 2})
}

// FuzzRestore changes a stored world's envelope and journal. The engine has a fuzzer for saves.
func FuzzRestore(f *testing.F) {
	var save bytes.Buffer
	if err := must(engine.New(parse(mint), engine.Options{})).Save(&save); err != nil {
		f.Fatal(err)
	}
	f.Add(`{"format":1,"clock":{"speed":2},"receipts":[{"k":"a","q":"b","f":1,"e":2,"r":{"0":{"ok":false}}}],"unread":[{"type":"created"}]}`,
		`{"semantics":1,"ns":100000000,"commands":[{"type":"supply","class":"coin","in":"till","quantity":1}],"key":"a"}`)
	f.Add(`{"receipts":[null]}`, `{"ns":-1,"clock":{"speed":-1}}`)
	f.Fuzz(func(t *testing.T, envelope, record string) {
		var backup bytes.Buffer
		e := entry{World: "w", Snapshot: append([]byte(envelope+"\n"), save.Bytes()...), Journal: [][]byte{[]byte(record)}}
		if err := writeBackup(&backup, func(add func(entry) error) error { return add(e) }); err != nil {
			t.Fatal(err)
		}
		h := Open(Config{Log: slog.New(slog.DiscardHandler)})
		defer h.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := h.Restore(ctx, bytes.NewReader(backup.Bytes())); err == nil {
			if _, err := h.Step(t.Context(), "w", Step{Commands: []engine.Command{addCoin}, Key: "k"}); err != nil {
				t.Error(err)
			}
		}
	})
}
