package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

// Repeats against a real server are tested in tools/clients. This is about when to stop.
func TestWhichCallsAreRepeated(t *testing.T) {
	for _, tc := range []struct {
		name     string
		retryFor time.Duration
		body     any
		statuses []int
		attempts int
	}{
		{"until it works", time.Minute, []byte("x"), []int{429, 502, 503, 504, 200}, 5},
		{"not unless asked", 0, []byte("x"), []int{503, 200}, 1},
		{"not a mistake", time.Minute, []byte("x"), []int{422, 200}, 1},
		{"not a server's failure", time.Minute, []byte("x"), []int{500, 200}, 1},
		{"not a stream", time.Minute, io.MultiReader(strings.NewReader("x")), []int{503, 200}, 1},
	} {
		var sent []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			sent = append(sent, r.Header.Get("Idempotency-Key")+" "+string(body))
			w.WriteHeader(tc.statuses[len(sent)-1])
			_, _ = io.WriteString(w, `{"code":"some_code"}`)
		}))
		c := Client{URL: server.URL, RetryFor: tc.retryFor}
		err := c.call(WithIdempotencyKey(t.Context(), "mine"), http.MethodPost, "/", nil, tc.body, nil)
		server.Close()
		if _, refused := errors.AsType[*Problem](err); refused != (tc.attempts == 1) || !slices.Equal(sent, slices.Repeat([]string{"mine x"}, tc.attempts)) {
			t.Errorf("%s: sent %q, and got %v", tc.name, sent, err)
		}
	}
}

func TestRepeatingEndsWithPatienceOrTheContext(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no upstream", http.StatusBadGateway) }))
	defer server.Close()
	if _, err := (&Client{URL: server.URL, RetryFor: 30 * time.Millisecond}).Worlds(t.Context()); err == nil || !strings.Contains(err.Error(), "no upstream") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if _, err := (&Client{URL: server.URL, RetryFor: time.Hour}).Worlds(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

// FuzzStream cuts a stream short and adds anything. Every whole message comes through, and a part of one never does.
func FuzzStream(f *testing.F) {
	const message = "id: c\ndata: {\"cursor\":\"c\"}\n\n"
	for cut := range uint(2 * len(message)) {
		f.Add(cut, "")
	}
	f.Add(uint(0), "event: problem\ndata: {\"code\":\"expired\"}\n\n")
	f.Fuzz(func(t *testing.T, cut uint, rest string) {
		start, pages := strings.Repeat(message, 3)[:cut%uint(3*len(message))], 0
		err := readStream(strings.NewReader(start+rest), func(Events) bool { pages++; return true })
		if whole := len(start) / len(message); err == nil || pages < whole || rest == "" && pages > whole {
			t.Errorf("%q gave %d pages and %v", start+rest, pages, err)
		}
	})
}
