// Serves requests, and holds the job that is being run. Usage: PROGRAM [ADAPTER]

#include "job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REQUEST_DESCRIBE, REQUEST_RUN };
enum { SECONDS_PER_REQUEST = 120 };

// What a job has made, the latest first.
typedef struct Owned {
    struct Owned *next;
    IUnknown *object;
    max_align_t bytes[];
} Owned;

static Span unread;
static Owned *owned;
static char *output;
static size_t output_size;

void check(HRESULT result, const char *call) {
    if (SUCCEEDED(result)) return;
    (void)fprintf(stderr, "%.*s gives %#x", (int)strcspn(call, "("), call, (unsigned)result);
    fail("\n");
}

static const void *take(size_t size) {
    if (size > unread.size) fail("the job was cut short");
    const char *taken = unread.data;
    unread = (Span){taken + size, unread.size - size};
    return taken;
}

uint32_t take_word(void) {
    uint32_t word = 0;
    memcpy(&word, take(sizeof word), sizeof word);
    return word;
}

// A blob is padded to whole words, so that the next is aligned.
Span take_blob(void) {
    size_t size = take_word();
    return (Span){take((size + 3) / 4 * 4), size};
}

void *give(size_t size) {
    char *grown = realloc(output, output_size + size + 1);
    if (!grown) fail("out of memory");
    output = grown;
    output_size += size;
    return output + output_size - size;
}

void *allocate(size_t count, size_t size) {
    Owned *entry = calloc(1, sizeof *entry + (count * size));
    if (!entry) fail("out of memory");
    entry->next = owned;
    owned = entry;
    return entry->bytes;
}

void release_later(void *object) {
    allocate(0, 0);
    owned->object = object;
}

static void run_job(void) {
    create_resources();
    for (uint32_t passes = take_word(); passes > 0; --passes) run_pass();
    read_back_resources();
    if (unread.size) fail("the job goes on after its end");
    while (owned) {
        Owned *entry = owned;
        owned = entry->next;
        if (entry->object) IUnknown_Release(entry->object);
        free(entry);
    }
}

int main(int argc, char **argv) {
    open_channel();
    open_device(argc > 1 ? argv[1] : NULL);
    Request request;
    while (next_request(&request, SECONDS_PER_REQUEST)) {
        unread = request.input;
        output_size = 0;
        switch (request.kind) {
        case REQUEST_DESCRIBE: describe_device(); break;
        case REQUEST_RUN: run_job(); break;
        default: fail("unknown request");
        }
        reply(&request, S_OK, 0, (Span){output, output_size}, (Span){0});
    }
    _Exit(0);
}
