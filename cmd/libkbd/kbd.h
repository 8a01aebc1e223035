/* kbd inside a game. The manual is docs/in-a-game.md. MIT licence.
 *
 * A runtime answers the requests of kbd's HTTP API about baked worlds, in the same JSON, with no network.
 * Any thread may call any function. Calls about one world take turns. Once the library is loaded, don't unload it.
 */
#ifndef KBD_H
#define KBD_H

#include <stddef.h>
#include <stdint.h>

#ifndef KBD_API
#define KBD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A set of worlds. A handle is never 0, and is never used again. */
typedef uint32_t kbd_runtime;

/* JSON in UTF-8, the bytes of a save, or nothing. A zero byte follows the data, and isn't counted in its size. */
typedef struct kbd_answer {
    char *data;
    size_t size;
} kbd_answer;

/* Makes a runtime with no worlds. */
KBD_API kbd_runtime kbd_open(void);

/* Makes one request, such as "POST", "/v1/worlds/inn/step" and {"seconds": 0.1}, and returns its HTTP status.
 * From 400 up the answer is a problem, with a code and a detail. That is also how a closed runtime (410) and a
 * failure of kbd's own (500) are told. The body may be NULL if its size is 0. Give the answer to kbd_free, or pass NULL for none. */
KBD_API int kbd_call(kbd_runtime runtime, const char *method, const char *path, const void *body, size_t size, kbd_answer *answer);

/* Frees an answer's data and empties it, so that a second call does nothing. */
KBD_API void kbd_free(kbd_answer *answer);

/* Ends a runtime and its worlds. It returns 0, or -1 if the runtime wasn't open. */
KBD_API int kbd_close(kbd_runtime runtime);

/* Sets how much memory all runtimes may take together: 1,024 MiB at first, and no limit with 0. What doesn't fit gets 413. */
KBD_API void kbd_limit_memory(uint32_t mebibytes);

#ifdef __cplusplus
}
#endif

#endif
