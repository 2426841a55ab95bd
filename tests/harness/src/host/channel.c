#include "channel.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#endif

static FILE *replies;

_Noreturn void fail(const char *what) {
    (void)fputs(what, stderr);
    (void)fflush(stderr);
    _Exit(1);
}

#ifdef _WIN32
static void CALLBACK time_out(void *unused, BOOLEAN fired) {
    (void)unused;
    (void)fired;
    fail("timed out");
}

static void limit_time(unsigned seconds) {
    static HANDLE timer;
    if (timer) DeleteTimerQueueTimer(NULL, timer, NULL);
    timer = NULL;
    if (seconds) CreateTimerQueueTimer(&timer, NULL, time_out, NULL, seconds * 1000, 0, 0);
}
#else
static void limit_time(unsigned seconds) { alarm(seconds); }
#endif

void open_channel(void) {
    int descriptor = dup(STDOUT_FILENO);
    if (descriptor < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) fail("no standard output");
    replies = fdopen(descriptor, "wb");
    if (!replies) fail("no standard output");
#ifdef _WIN32
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    _setmode(STDIN_FILENO, _O_BINARY);
    _setmode(descriptor, _O_BINARY);
#endif
}

static Span read_blob(void) {
    uint32_t size = 0;
    if (getchar() != 0 || fread(&size, sizeof size, 1, stdin) != 1) fail("a request was cut short");
    void *data = calloc((size_t)size + 4, 1);
    if (!data || fread(data, 1, size, stdin) != size) fail("a request was cut short");
    return (Span){data, size};
}

bool next_request(Request *request, unsigned seconds) {
    if (ungetc(getchar(), stdin) == EOF) return false;
    Span kind = read_blob();
    request->kind = *(const uint32_t *)kind.data;
    free((void *)kind.data);
    request->input = read_blob();
    request->arguments = read_blob();
    limit_time(seconds);
    return true;
}

static void write_raw(const void *data, size_t size) {
    if (size && fwrite(data, size, 1, replies) != 1) fail("nobody reads the reply");
}

static void write_blob(Span blob) {
    uint32_t size = (uint32_t)blob.size;
    write_raw("", 1);
    write_raw(&size, sizeof size);
    write_raw(blob.data, size);
}

void reply(Request *request, int32_t status, uint64_t nanoseconds, Span output, Span messages) {
    limit_time(0);
    write_blob((Span){&status, sizeof status});
    write_blob((Span){&nanoseconds, sizeof nanoseconds});
    write_blob(output);
    write_blob(messages);
    if (fflush(replies) != 0) fail("nobody reads the reply");
    free((void *)request->arguments.data);
    free((void *)request->input.data);
}
