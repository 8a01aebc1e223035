// Package bench has the benchmarks that belong to no one package: imports and the
// suggestions' scores. docs/performance.md has their figures.
package bench
