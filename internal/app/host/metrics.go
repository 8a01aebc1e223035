package host

import "github.com/prometheus/client_golang/prometheus"

// No metric has a world's id for a label, since callers choose those.
type metrics struct {
	steps, writes, snapshots, loads                 prometheus.Histogram
	ticks, dropped, repeats, panics, failures, lost prometheus.Counter
	refused                                         *prometheus.CounterVec
	all                                             []prometheus.Collector
}

func newMetrics(h *Host) (m metrics) {
	histogram := func(name, help string) prometheus.Histogram {
		c := prometheus.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.0001, 4, 9)})
		m.all = append(m.all, c)
		return c
	}
	counter := func(name, help string) prometheus.Counter {
		c := prometheus.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
		m.all = append(m.all, c)
		return c
	}
	gauge := func(name, help string, value func() int) {
		m.all = append(m.all, prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) }))
	}
	m.steps = histogram("kbd_world_step_seconds", "Time to compute a step.")
	m.snapshots = histogram("kbd_world_snapshot_seconds", "Time to make a snapshot.")
	m.loads = histogram("kbd_world_load_seconds", "Time to read a world back from the store.")
	m.writes = histogram("kbd_store_write_seconds", "Time for the store to make a write durable.")
	m.ticks = counter("kbd_world_ticks_total", "Ticks run, by steps and by the server's clock.")
	m.dropped = counter("kbd_world_ticks_dropped_total", "Ticks by which worlds on the server's clock have fallen behind for good.")
	m.repeats = counter("kbd_world_steps_repeated_total", "Steps answered again by their idempotency key.")
	m.panics = counter("kbd_world_panics_total", "Panics, after each of which a world went back to what was stored.")
	m.failures = counter("kbd_store_failures_total", "Calls that the store failed.")
	m.lost = counter("kbd_store_leases_lost_total", "Worlds that passed to another node without being handed over.")
	m.refused = prometheus.NewCounterVec(prometheus.CounterOpts{Name: "kbd_world_refusals_total", Help: "Requests refused, by the limit that they met."}, []string{"limit"})
	m.all = append(m.all, m.refused)
	gauge("kbd_worlds", "Worlds that this node owns.", func() int { return len(h.hosted()) })
	gauge("kbd_world_requests_waiting", "Requests in the queues of all worlds.", func() (n int) {
		for _, w := range h.hosted() {
			n += len(w.queue)
		}
		return n
	})
	gauge("kbd_long_searches", "Long searches for a plan that are running.", func() int { return len(h.searches) })
	gauge("kbd_nodes", "Nodes that share the store; 0 while it is out of reach.", func() int { return len(h.Health().Nodes) })
	return m
}

// Metrics are for the server to register.
func (h *Host) Metrics() []prometheus.Collector { return h.metrics.all }
