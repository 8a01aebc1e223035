package server

import (
	"net/http/httptest"
	"testing"
)

func TestTheNamesThatAServerAnswersTo(t *testing.T) {
	for _, tc := range []struct {
		exposed, keyed bool
		allowed        []string
		yes, no        []string
	}{
		{false, true, nil, []string{"localhost:1", "game.localhost", "[::1]:80"}, []string{"pages.example", "192.0.2.1", "kbd"}},
		{false, false, []string{"KBD.example:443"}, []string{"kbd.example", "kbd.example.:8443"}, []string{"pages.example"}},
		{true, false, nil, []string{"192.0.2.1:7420", "[2001:db8::1]", "kbd1:7420"}, []string{"pages.example", "192.0.2.1.pages.example"}},
		{true, true, nil, []string{"kbd.example"}, nil},
		{true, true, []string{"kbd.example"}, []string{"kbd.example", "192.0.2.1"}, []string{"pages.example"}},
	} {
		g, err := newGuard(Config{Hosts: tc.allowed})
		if err != nil {
			t.Fatal(err)
		}
		g.exposed, g.keyed = tc.exposed, tc.keyed
		for i, host := range append(tc.yes, tc.no...) {
			if got := g.answersTo(host); got != (i < len(tc.yes)) {
				t.Errorf("%+v: for %s, got %v", g, host, got)
			}
		}
	}
}

func TestOtherSitesMayLinkButNotEmbed(t *testing.T) {
	s := newFrame(t)
	for _, tc := range []struct {
		site, destination string
		status            int
	}{{"cross-site", "document", 200}, {"same-origin", "empty", 200}, {"cross-site", "image", 403}, {"same-site", "iframe", 403}} {
		r, w := httptest.NewRequest("GET", "http://localhost/healthz", nil), httptest.NewRecorder()
		r.Header.Set("Sec-Fetch-Site", tc.site)
		r.Header.Set("Sec-Fetch-Dest", tc.destination)
		if s.router.ServeHTTP(w, r); w.Code != tc.status {
			t.Errorf("%+v: got %d", tc, w.Code)
		}
	}
}
