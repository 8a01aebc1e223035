package main

import (
	"runtime/debug"
	"unsafe"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/internal/app/inprocess"
)

// WebAssembly has one thread, so one request and one answer are enough. The host asks kbd_request for room,
// writes the method, the path and the body there in a row, and calls kbd_call. The answer lasts until the next call.
var (
	request []byte
	answer  inprocess.Answer
)

func init() {
	// The collector has no core of its own here, so it runs half as often as usual.
	debug.SetGCPercent(200)
	// Each growth of the memory is dear to a browser, and Go would ask in small steps. This garbage is room to start with.
	request = make([]byte, 32<<20)
	request = nil
}

//go:wasmexport kbd_open
func open() uint32 { return uint32(inprocess.Open()) }

// maxBytes is far more than any reader takes, and far less than would exhaust the module's memory.
const maxBytes = 512 << 20

// makeRequest gives nil for too large a size.
//
//go:wasmexport kbd_request
func makeRequest(size uint32) unsafe.Pointer {
	if request = nil; size <= maxBytes {
		request = make([]byte, size)
	}
	return unsafe.Pointer(unsafe.SliceData(request))
}

//go:wasmexport kbd_call
func call(runtime, methodSize, pathSize uint32) int32 {
	if head := int(methodSize) + int(pathSize); head > len(request) {
		answer = inprocess.Refusal(wire.Problemf(wire.CodeTooLarge, "the request is over the limit of %d MiB", maxBytes>>20))
	} else {
		answer = inprocess.Handle(runtime).Call(string(request[:methodSize]), string(request[methodSize:head]), request[head:])
	}
	request = nil
	return int32(answer.Status)
}

//go:wasmexport kbd_answer_data
func answerData() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(answer.Body)) }

//go:wasmexport kbd_answer_size
func answerSize() uint32 { return uint32(len(answer.Body)) }

//go:wasmexport kbd_close
func closeRuntime(runtime uint32) int32 {
	if inprocess.Handle(runtime).Close() {
		return 0
	}
	return -1
}

//go:wasmexport kbd_limit_memory
func setMemoryLimit(mebibytes uint32) { limitMemory(mebibytes) }
