package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/bench/figure"
	"github.com/kbd/kbd/internal/store/redistest"
)

// onStore runs a trial on so many nodes with a new store of some kind, and ledgers with a writer each.
func (r *rig) onStore(ctx context.Context, kind string, nodes, ledgers int, trial func(*load) error) error {
	var args []string
	switch kind {
	case "badger":
	case "memory":
		args = []string{"--memory"}
	case "redis", "cluster":
		redis, err := redistest.Start(filepath.Join(r.dir, kind+strconv.Itoa(len(r.nodes))), map[string]int{"cluster": 3}[kind])
		if err != nil {
			return err
		}
		defer redis.Kill()
		args = []string{"--redis", redis.URL()}
	default:
		return fmt.Errorf("there is no store %q", kind)
	}
	for range nodes {
		n, err := r.add(args...)
		if err != nil {
			return err
		}
		defer n.kill()
	}
	l, err := newLoad(ctx, r.nodes[len(r.nodes)-nodes:], ledgers, 1)
	if err != nil {
		return err
	}
	defer l.abandon()
	return trial(l)
}

// runFor lets the load run for so long, and gives the time until its last answer.
func (l *load) runFor(d time.Duration) (time.Duration, error) {
	began := time.Now()
	select {
	case <-time.After(d):
	case <-l.ctx.Done():
	}
	err := l.settle()
	return time.Since(began), err
}

// rates has each of 100 worlds stepped as fast as it answers, and then ten times a second.
func (r *rig) rates(ctx context.Context, each time.Duration) error {
	for _, c := range []struct {
		kind  string
		nodes int
	}{{"memory", 1}, {"badger", 1}, {"redis", 1}, {"cluster", 3}} {
		for _, interval := range []time.Duration{0, 100 * time.Millisecond} {
			err := r.onStore(ctx, c.kind, c.nodes, 100, func(l *load) error {
				cpu := -l.cpu()
				l.start(interval)
				took, err := l.runFor(each)
				cpu += l.cpu()
				if err == nil {
					_, err = l.audit()
				}
				if err != nil {
					return err
				}
				var times []time.Duration
				for _, w := range l.ledgers {
					for _, a := range w.acks {
						times = append(times, a.took)
					}
				}
				slices.Sort(times)
				r.report("Rate/"+c.kind+map[bool]string{true: "/flat", false: "/paced"}[interval == 0], len(times), figure.Values{
					"steps/s": float64(len(times)) / took.Seconds(), "cpu-µs/step": cpu * 1e6 / float64(len(times)),
					"median-ms": times[len(times)/2].Seconds() * 1e3, "p99-ms": times[len(times)*99/100].Seconds() * 1e3,
				})
				return nil
			})
			if err != nil {
				return fmt.Errorf("%s: %w", c.kind, err)
			}
		}
	}
	return nil
}

// memory steps five ledgers a hundred times a second, so that they soon hold all the
// keys and events that they may. It reads their events, and keeps replacing
// restaurants that run on the server's clock.
func (r *rig) memory(ctx context.Context, kind string, length time.Duration) error {
	restaurant, err := fixtures.FS.ReadFile("restaurant.yaml")
	if err != nil {
		return err
	}
	return r.onStore(ctx, kind, 1, 5, func(l *load) error {
		client := l.nodes[0].client.Load()
		l.writers = 10
		l.start(100 * time.Millisecond)
		l.repeat(250*time.Millisecond, func(n int) error {
			_, err := client.Events(ctx, l.ledgers[n%len(l.ledgers)].id, api.EventQuery{})
			return err
		})
		l.repeat(3*time.Second, func(n int) error {
			id := "restaurant/" + strconv.Itoa(n%10)
			_, err := client.PutWorld(ctx, id, restaurant, api.WorldOptions{Seed: uint64(n)})
			if err == nil {
				_, err = client.SetClock(ctx, id, api.ClockChange{Clock: api.ClockServer, Speed: 2})
			}
			return err
		})
		r.say("| After | Steps | Go heap's goal | Resident, not files | Resident | Goroutines | Tables on disk |\n|---|---|---|---|---|---|---|")
		var resident, disk []float64
		for i, began := 1, time.Now(); i <= 10 && l.ctx.Err() == nil; i++ {
			select {
			case <-time.After(time.Until(began.Add(length * time.Duration(i) / 10))):
				inMemory, onDisk := l.sample(r, time.Since(began))
				resident, disk = append(resident, inMemory), append(disk, onDisk)
			case <-l.ctx.Done():
			}
		}
		steps, err := l.audit()
		if err == nil && len(resident) == 10 {
			r.report("Memory", steps, figure.Values{
				"early-MB": resident[1], "last-MB": resident[9], "ratio": resident[9] / resident[1], "most-MB": slices.Max(resident), "disk-MB": slices.Max(disk),
			})
		}
		return err
	})
}

// scrape returns a look-up in a node's metrics, and in what Linux says of its process.
func (l *load) scrape(n *node) func(name string) float64 {
	req, _ := http.NewRequestWithContext(l.ctx, http.MethodGet, n.client.Load().URL+"/metrics", nil) // The URL has served before.
	req.Header.Set("Authorization", "Bearer "+key)
	var metrics []byte
	resp, err := httpClient.Do(req)
	if err == nil {
		defer resp.Body.Close()
		metrics, err = io.ReadAll(resp.Body)
	}
	if err != nil {
		l.fail(err)
	}
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", n.process.Process.Pid))
	return func(name string) (v float64) {
		_, rest, _ := strings.Cut(string(metrics)+"\n"+string(status), "\n"+name)
		_, _ = fmt.Sscan(rest, &v) // What is missing counts as 0.
		return v
	}
}

// cpu is the seconds that the nodes have used.
func (l *load) cpu() (seconds float64) {
	for _, n := range l.nodes {
		seconds += l.scrape(n)("process_cpu_seconds_total ")
	}
	return seconds
}

// sample prints a line, and gives the megabytes that are resident and that are in tables.
func (l *load) sample(r *rig, after time.Duration) (resident, tables float64) {
	value := l.scrape(l.nodes[0])
	var disk int64
	_ = filepath.WalkDir(r.dir, func(path string, d fs.DirEntry, _ error) error {
		// Badger's logs are sparse files, whose size says nothing.
		if d != nil && slices.Contains([]string{".sst", ".aof", ".rdb"}, filepath.Ext(path)) {
			if info, err := d.Info(); err == nil {
				disk += info.Size()
			}
		}
		return nil
	})
	r.say("| %v | %.0f | %.0f MB | %.0f MB | %.0f MB | %.0f | %d MB |", after.Round(time.Second), value("kbd_world_step_seconds_count "),
		value("go_memstats_next_gc_bytes ")/1e6, value("RssAnon:")*1024/1e6, value("process_resident_memory_bytes ")/1e6, value("go_goroutines "), disk/1e6)
	return value("process_resident_memory_bytes ") / 1e6, float64(disk) / 1e6
}
