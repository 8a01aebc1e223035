//go:build unix

package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"
)

// killOne kills a server on Badger at random moments: under load, and every fifth time again as it starts.
func (r *rig) killOne(ctx context.Context, kills int) error {
	n, err := r.add()
	if err != nil {
		return err
	}
	l, err := newLoad(ctx, r.nodes, 4, 3)
	if err != nil {
		return err
	}
	defer l.abandon()
	l.start(0)
	l.migrate(50 * time.Millisecond)
	var startTime time.Duration
	for i := range kills {
		if err := l.progress(); err != nil {
			return err
		}
		time.Sleep(rand.N(250 * time.Millisecond))
		if n.kill(); i%5 == 4 {
			if _, err := n.launch(); err != nil {
				return err
			}
			time.Sleep(rand.N(startTime))
			n.kill()
		}
		began := time.Now()
		if err := n.start(); err != nil {
			return fmt.Errorf("after kill %d: %w", i+1, err)
		}
		startTime = time.Since(began)
	}
	if err := l.settle(); err != nil {
		return err
	}
	if err := n.stop(); err != nil {
		return fmt.Errorf("on SIGTERM: %w", err)
	}
	if err := n.start(); err != nil {
		return err
	}
	steps, err := l.audit()
	if err == nil {
		r.say("%d kills: %d steps were applied once each, of which %d had lost their first answer", kills, steps, l.repeats.Load())
	}
	return err
}
