//go:build cgo

/* The functions of kbd.h. Each calls its Go half, and keeps the host's garbage collector from interrupting that.
 *
 * On Linux, .NET, Mono and Unity stop a thread with a signal. As Go loads, it moves every handler onto the small
 * alternate stack, where theirs crash. They would crash on a goroutine's stack too. So those handlers are put
 * back as they were, and their signals are blocked wherever Go runs: on its own threads, and during a call.
 */
#ifdef _WIN32
#define KBD_API __declspec(dllexport)
#endif
#include "kbd.h"

#include "_cgo_export.h"

#ifdef __linux__
#include <signal.h>

static sigset_t host_signals, on_own_stack, mask_at_load;

/* It runs before Go's start, whose threads inherit the mask. */
__attribute__((constructor(101))) static void before_go(void) {
    sigemptyset(&host_signals);
    sigemptyset(&on_own_stack);
    for (int n = 1; n <= SIGRTMAX; n++) {
        struct sigaction action;
        if (n != SIGPWR && n != SIGXCPU && n != SIGUSR1 && n != SIGUSR2 && n < SIGRTMIN) continue;
        sigaddset(&host_signals, n);
        if (sigaction(n, NULL, &action) == 0 && !(action.sa_flags & SA_ONSTACK)) sigaddset(&on_own_stack, n);
    }
    pthread_sigmask(SIG_BLOCK, &host_signals, &mask_at_load);
}

/* It runs after Go's start, which is linked first. */
__attribute__((constructor)) static void after_go(void) {
    for (int n = 1; n <= SIGRTMAX; n++) {
        struct sigaction action;
        if (sigismember(&on_own_stack, n) == 1 && sigaction(n, NULL, &action) == 0 && (action.sa_flags & SA_ONSTACK)) {
            action.sa_flags &= ~SA_ONSTACK;
            sigaction(n, &action, NULL);
        }
    }
    pthread_sigmask(SIG_SETMASK, &mask_at_load, NULL);
}

#define IN_GO(statement)                                  \
    do {                                                  \
        sigset_t mask;                                    \
        pthread_sigmask(SIG_BLOCK, &host_signals, &mask); \
        statement;                                        \
        pthread_sigmask(SIG_SETMASK, &mask, NULL);        \
    } while (0)
#else
#define IN_GO(statement) statement
#endif

kbd_runtime kbd_open(void) {
    kbd_runtime runtime;
    IN_GO(runtime = kbdGoOpen());
    return runtime;
}

int kbd_call(kbd_runtime runtime, const char *method, const char *path, const void *body, size_t size, kbd_answer *answer) {
    int status;
    IN_GO(status = kbdGoCall(runtime, (char *)method, (char *)path, (void *)body, size, answer));
    return status;
}

void kbd_free(kbd_answer *answer) {
    if (answer) {
        free(answer->data);
        *answer = (kbd_answer){0};
    }
}

int kbd_close(kbd_runtime runtime) {
    int status;
    IN_GO(status = kbdGoClose(runtime));
    return status;
}

void kbd_limit_memory(uint32_t mebibytes) { IN_GO(kbdGoLimitMemory(mebibytes)); }
