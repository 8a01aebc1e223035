//go:build !unix

package main

import "time"

const hasProcessorClock = false

func processorTime() time.Duration { return 0 }
