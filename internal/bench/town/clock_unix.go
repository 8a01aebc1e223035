//go:build unix

package main

import (
	"syscall"
	"time"
)

const hasProcessorClock = true

// processorTime is how long all the process's threads have run.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
