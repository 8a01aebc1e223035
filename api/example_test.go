package api_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/server"
)

func ExampleClient() {
	url, key, stop := startServer()
	defer stop()
	ctx := context.Background()
	file, err := fixtures.FS.ReadFile("lighthouse.yaml")
	if err != nil {
		log.Fatal(err)
	}

	kbd := &api.Client{URL: url, Key: key, RetryFor: 15 * time.Second}
	created, err := kbd.PutWorld(ctx, "coast", file, api.WorldOptions{})
	if err != nil {
		log.Fatal(err)
	}
	stepped, err := kbd.Step(ctx, "coast", api.StepRequest{Seconds: 30})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("tick", stepped.Tick)

	for page, err := range kbd.Follow(ctx, "coast", created.Cursor) {
		if err != nil {
			log.Fatal(err)
		}
		for _, event := range page.Events {
			if event.Type == engine.EventGoalMet {
				fmt.Println(event.Actor, "has met a goal")
				return
			}
		}
	}
	// Output:
	// tick 300
	// keeper has met a goal
}

// startServer stands in for running kbd serve.
func startServer() (url, key string, stop func()) {
	dir, err := os.MkdirTemp("", "kbd")
	if err != nil {
		log.Fatal(err)
	}
	key = "a-key-for-this-example"
	s, err := server.New(server.Config{DataDir: dir, Keys: []string{key}, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx, listener) }()
	return "http://" + listener.Addr().String(), key, func() {
		cancel()
		if err := errors.Join(<-served, s.Close(), os.RemoveAll(dir)); err != nil {
			log.Fatal(err)
		}
	}
}
