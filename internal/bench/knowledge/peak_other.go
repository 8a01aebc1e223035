//go:build !unix

package main

import "os"

func peakMemory(*os.ProcessState) (float64, bool) { return 0, false }
