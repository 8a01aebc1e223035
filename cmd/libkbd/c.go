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
#ifdef __cplusplus
extern "C" {
#endif
kbd_runtime kbd_open(void);
int kbd_call(kbd_runtime runtime, const char *method, const char *path, const void *body, size_t size, kbd_answer *answer);
void kbd_free(kbd_answer *answer);
int kbd_close(kbd_runtime runtime);
void kbd_limit_memory(uint32_t mebibytes);
#ifdef __cplusplus
}
#endif
*/
import "C"

import (
	"math"
	"unsafe"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/internal/app/inprocess"
)

// entries.c calls these.

//export kbdGoOpen
func kbdGoOpen() C.kbd_runtime { return C.kbd_runtime(inprocess.Open()) }

//export kbdGoCall
func kbdGoCall(runtime C.kbd_runtime, method, path *C.char, body unsafe.Pointer, size C.size_t, out *C.kbd_answer) C.int {
	var answer inprocess.Answer
	if method == nil || path == nil || body == nil && size > 0 || size > math.MaxInt32 {
		answer = inprocess.Refusal(wire.Problemf(wire.CodeMalformed, "the method, the path or the body is NULL, or the body's size is 2 GiB or more"))
	} else {
		answer = inprocess.Handle(runtime).Call(C.GoString(method), C.GoString(path), unsafe.Slice((*byte)(body), size))
	}
	if out != nil {
		*out = C.kbd_answer{data: (*C.char)(C.CBytes(append(answer.Body, 0))), size: C.size_t(len(answer.Body))}
	}
	return C.int(answer.Status)
}

//export kbdGoClose
func kbdGoClose(runtime C.kbd_runtime) C.int {
	if inprocess.Handle(runtime).Close() {
		return 0
	}
	return -1
}

//export kbdGoLimitMemory
func kbdGoLimitMemory(mebibytes C.uint32_t) { limitMemory(uint32(mebibytes)) }
