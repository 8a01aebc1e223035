//go:build cgo || wasip1

// Libkbd is kbd's engine as a library that a game links: for C, as kbd.h describes, or for WebAssembly.
//
//	go build -buildmode=c-shared -o libkbd.so ./cmd/libkbd
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o kbd.wasm ./cmd/libkbd
package main

import (
	"sync"

	"github.com/kbd/kbd/internal/base/memory"
)

func main() {}

// Go ends the process when it runs out of memory, so there is a budget from the start.
func init() { limitMemory(1024) }

var removeLimit = func() {}

var limiting sync.Mutex

func limitMemory(mebibytes uint32) {
	limiting.Lock()
	defer limiting.Unlock()
	removeLimit()
	if mebibytes > 0 {
		removeLimit = memory.SetLimit(int64(mebibytes) << 20)
	}
}
