// Package bench has the benchmarks that belong to no one package: imports, the
// suggestions' scores and the town. docs/performance.md has their figures.
package bench
