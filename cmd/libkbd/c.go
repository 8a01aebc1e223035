package main

/*
#include <stdint.h>
#include <stdlib.h>

// go build copies this into a header of its own, which has to stand alone. kbd.h has the comments,
// and a test compiles the two together.
#ifndef KBD_H
typedef uint32_t kbd_runtime;
typedef struct kbd_answer {
    char *data;
    size_t size;
} kbd_answer;
#endif
typedef const char kbd_const_char;
typedef const void kbd_const_void;
*/
import "C"

import (
	"math"
	"unsafe"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/internal/app/inprocess"
)

//export kbd_open
func kbd_open() C.kbd_runtime { return C.kbd_runtime(inprocess.Open()) }

//export kbd_call
func kbd_call(runtime C.kbd_runtime, method, path *C.kbd_const_char, body *C.kbd_const_void, size C.size_t, out *C.kbd_answer) C.int {
	var answer inprocess.Answer
	if method == nil || path == nil || body == nil && size > 0 || size > math.MaxInt32 {
		answer = inprocess.Refusal(wire.Problemf(wire.CodeMalformed, "the method, the path or the body is NULL, or the body's size is 2 GiB or more"))
	} else {
		answer = inprocess.Handle(runtime).Call(C.GoString(method), C.GoString(path), unsafe.Slice((*byte)(unsafe.Pointer(body)), size))
	}
	if out != nil {
		*out = C.kbd_answer{data: (*C.char)(C.CBytes(append(answer.Body, 0))), size: C.size_t(len(answer.Body))}
	}
	return C.int(answer.Status)
}

//export kbd_free
func kbd_free(answer *C.kbd_answer) {
	if answer != nil {
		C.free(unsafe.Pointer(answer.data))
		*answer = C.kbd_answer{}
	}
}

//export kbd_close
func kbd_close(runtime C.kbd_runtime) C.int {
	if inprocess.Handle(runtime).Close() {
		return 0
	}
	return -1
}

//export kbd_limit_memory
func kbd_limit_memory(mebibytes C.uint32_t) { limitMemory(uint32(mebibytes)) }
