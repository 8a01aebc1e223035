/* replay START STEPS SAVE: takes steps from a baked world or a save, prints the answers and their nanoseconds, and saves. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "kbd.h"

static kbd_runtime kbd;

static kbd_answer call(const char *method, const char *path, const char *body, size_t size) {
    kbd_answer answer;
    if (kbd_call(kbd, method, path, body, size, &answer) >= 400) {
        fprintf(stderr, "%s %s: %s\n", method, path, answer.data);
        exit(1);
    }
    return answer;
}

static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) exit(2);
    *size = (size_t)ftell(file);
    rewind(file);
    char *data = calloc(*size + 1, 1);
    if (!data || fread(data, 1, *size, file) != *size || fclose(file) != 0) exit(2);
    return data;
}

static double now(void) {
    struct timespec t;
    timespec_get(&t, TIME_UTC);
    return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    kbd = kbd_open();
    size_t size;
    char *start = read_file(argv[1], &size);
    kbd_answer answer = call("PUT", start[0] == 0x1f ? "/v1/worlds/inn/save" : "/v1/worlds/inn?seed=7", start, size);
    kbd_free(&answer);

    double took = 0;
    for (char *step = strtok(read_file(argv[2], &size), "\n"); step; step = strtok(NULL, "\n")) {
        double began = now();
        answer = call("POST", "/v1/worlds/inn/step", step, strlen(step));
        took += now() - began;
        puts(answer.data);
        began = now();
        kbd_free(&answer);
        took += now() - began;
    }
    printf("%.0f\n", took);

    answer = call("GET", "/v1/worlds/inn/save", NULL, 0);
    FILE *save = fopen(argv[3], "wb");
    if (!save || fwrite(answer.data, 1, answer.size, save) != answer.size || fclose(save) != 0) return 2;
    kbd_free(&answer);
    return kbd_close(kbd);
}
