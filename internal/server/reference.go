package server

import (
	"encoding/json"
	"net/http"
	"sync"
)

// referenceRoutes serves the OpenAPI document, which is made when it is first asked for.
func (s *Server) referenceRoutes() {
	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(s.api.OpenAPI()) })
	s.page("/openapi.json", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		data, err := document()
		if err != nil {
			panic(err)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(data) // only fails if the caller has gone
	}))
}
