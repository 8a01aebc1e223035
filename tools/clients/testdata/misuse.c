/* Makes the mistakes that a game might, and expects an error value for each. */
#include <assert.h>
#include <pthread.h>
#include <string.h>

#include "kbd.h"
#include "libkbd.h" /* What go build wrote. The compiler holds the two headers to each other. */

static kbd_runtime kbd;

static int gives(int status, const char *text, const char *method, const char *path, const char *body) {
    kbd_answer answer;
    int holds = kbd_call(kbd, method, path, body, body ? strlen(body) : 0, &answer) == status && strstr(answer.data, text);
    kbd_free(&answer);
    kbd_free(&answer);
    return holds && answer.data == NULL && answer.size == 0;
}

static void *step_often(void *unused) {
    for (int i = 0; i < 50; i++) assert(gives(200, "events", "POST", "/v1/worlds/w/step", "{\"seconds\": 0.1}"));
    return unused;
}

int main(void) {
    assert(gives(410, "never opened", "GET", "/v1/worlds", NULL));
    kbd = kbd_open();
    assert(gives(400, "NULL", NULL, "/v1/worlds", NULL));
    assert(gives(400, "NULL", "GET", NULL, NULL));
    assert(kbd_call(kbd, "PUT", "/v1/worlds/w", NULL, 5, NULL) == 400);
    assert(kbd_call(kbd, "PUT", "/v1/worlds/w", "", (size_t)-1, NULL) == 400);
    assert(gives(422, "world:1:", "PUT", "/v1/worlds/w", "kbd: [1"));
    assert(gives(422, "invalid", "PUT", "/v1/worlds/w/save", "\x1f\x8b\x08"));
    assert(gives(404, "not_found", "POST", "/v1/worlds/w/step", "{}"));
    assert(kbd_call(kbd, "PUT", "/v1/worlds/w", "kbd: 1", sizeof "kbd: 1", NULL) == 400);
    kbd_free(NULL);

    const char *crowd = "kbd: 1\nclasses: {coin: {}}\ninstances: {a: {class: coin, grid: {count: [1400, 1400, 1], spacing: [1, 1, 1]}}}";
    kbd_limit_memory(64);
    assert(gives(413, "64 MiB", "PUT", "/v1/worlds/w", crowd));
    assert(gives(201, "\"tick\":0", "PUT", "/v1/worlds/w", "kbd: 1"));

    pthread_t threads[4];
    for (int i = 0; i < 4; i++) assert(pthread_create(&threads[i], NULL, step_often, NULL) == 0);
    for (int i = 0; i < 4; i++) assert(pthread_join(threads[i], NULL) == 0);
    assert(gives(200, "\"tick\":200,", "GET", "/v1/worlds/w", NULL));

    assert(gives(204, "", "DELETE", "/v1/worlds/w", NULL));
    assert(kbd_close(kbd) == 0 && kbd_close(kbd) == -1);
    assert(gives(410, "closed", "GET", "/v1/worlds", NULL));
    return 0;
}
