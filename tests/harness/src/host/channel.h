// The side in C of the protocol that the crate dxilc-child describes. mod.rs holds the other end.
//
//   request: blobs of a u32 kind, the input and the arguments
//   reply:   blobs of a u32 HRESULT, u64 nanoseconds of CPU time, the output and the messages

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
