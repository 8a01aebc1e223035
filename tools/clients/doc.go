// Package clients holds only tests, of the clients and of the library for games, each in its real runtime.
//
// Each client runs the restaurant against a real server, over a network that loses answers, and carries out the
// steps itself. Each build of the library replays a list of steps, and has to give Go's history and Go's saves.
// A test is skipped if it lacks a program. go run ./tools/test installs them.
package clients
