// How a child process is asked, and how it answers. mod.rs holds the other end.
//
//   request: u32 kind, blob input, blob arguments
//   reply:   u32 HRESULT, u64 nanoseconds of CPU time, blob output, blob messages
//   blob:    u32 size, bytes

#ifndef CHANNEL_H
#define CHANNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const void *data;
    size_t size;
} Span;

// Four zeros follow each span, which end a narrow or a wide string.
typedef struct {
    uint32_t kind;
    Span input;
    Span arguments;
} Request;

// Ends the process. What it printed becomes the error of the request.
_Noreturn void fail(const char *what);

// Takes standard output for replies, so that what a library prints is not taken for one.
void open_channel(void);

// Waits for a request, and is false if none will come. The process ends if it has not replied within `seconds`.
bool next_request(Request *request, unsigned seconds);

// Answers a request, and frees its bytes.
void reply(Request *request, int32_t status, uint64_t nanoseconds, Span output, Span messages);

#endif
