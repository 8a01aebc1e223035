// Package clients holds only tests. Each client runs the restaurant against a real
// server, over a network that loses answers, and carries out the steps itself.
//
// The clients for game engines need programs that the other tests don't:
//
//	go test ./tools/clients -engines -v
package clients
