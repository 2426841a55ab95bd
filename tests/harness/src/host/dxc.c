// Loads DXC's library and serves requests on standard input, so that a crash in DXC ends only this process.
// Built natively for libdxcompiler.so and with MinGW for dxil.dll. The arguments of a request are wide strings, each
// ending in NUL.

#include "com.h"

#include <stdlib.h>
#include <time.h>
#include <wchar.h>

enum { REQUEST_VALIDATE, REQUEST_DISASSEMBLE, REQUEST_COMPILE };
enum { VALIDATE_IN_PLACE = 1, UTF8 = 65001, MOST_ARGUMENTS = 4096, SECONDS_PER_REQUEST = 300 };

static const Guid COMPILER_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const Guid VALIDATOR_CLASS = {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
static const Guid COMPILER_ID = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const Guid VALIDATOR_ID = {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};
static const Guid RESULT_ID = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

typedef struct {
    const struct {
        UnknownMethods unknown;
        Status (*status)(void *self, Status *out);
        Status (*output)(void *self, Blob **out);
        Status (*messages)(void *self, Blob **out);
    } *methods;
} Result;

typedef struct {
    const struct {
        UnknownMethods unknown;
        Status (*compile)(void *self, const Text *source, const wchar_t **arguments, uint32_t count, void *includer,
                          const Guid *id, Result **out);
        Status (*disassemble)(void *self, const Text *container, const Guid *id, Result **out);
    } *methods;
} Compiler;

typedef struct {
    const struct {
        UnknownMethods unknown;
        Status (*validate)(void *self, Blob *container, uint32_t flags, Result **out);
    } *methods;
} Validator;

#ifdef _WIN32
// Nothing is timed under Wine.
static uint64_t cpu_time(void) { return 0; }
#else
static uint64_t cpu_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return ((uint64_t)now.tv_sec * 1000000000) + (uint64_t)now.tv_nsec;
}
#endif

static Status validate(Bytes *container, Result **result) {
    static Validator *validator;
    if (!validator) validator = create(&VALIDATOR_CLASS, &VALIDATOR_ID);
    return validator->methods->validate(validator, &container->blob, VALIDATE_IN_PLACE, result);
}

static Compiler *compiler(void) {
    static Compiler *kept;
    if (!kept) kept = create(&COMPILER_CLASS, &COMPILER_ID);
    return kept;
}

static Status disassemble(const Span *container, Result **result) {
    Text text = {container->data, container->size, 0};
    return compiler()->methods->disassemble(compiler(), &text, &RESULT_ID, result);
}

static Status compile(const Span *source, const Span *arguments, Result **result) {
    static void *includer;
    if (!includer) {
        Utils *utils = create_utils();
        utils->methods->create_includer(utils, &includer);
        release(utils);
    }
    const wchar_t *characters = arguments->data;
    size_t length = arguments->size / sizeof(wchar_t);
    const wchar_t *list[MOST_ARGUMENTS];
    uint32_t count = 0;
    for (size_t at = 0; at < length; at += wcslen(characters + at) + 1) {
        if (count == MOST_ARGUMENTS) fail("too many arguments");
        list[count++] = characters + at;
    }

    Text text = {source->data, source->size, UTF8};
    return compiler()->methods->compile(compiler(), &text, list, count, includer, &RESULT_ID, result);
}

static void serve(Request *request) {
    Bytes input = bytes_of(request->input);
    Result *result = NULL;
    Blob *output = NULL;
    Blob *messages = NULL;

    uint64_t start = cpu_time();
    Status status = 0;
    switch (request->kind) {
    case REQUEST_VALIDATE: status = validate(&input, &result); break;
    case REQUEST_DISASSEMBLE: status = disassemble(&request->input, &result); break;
    case REQUEST_COMPILE: status = compile(&request->input, &request->arguments, &result); break;
    default: fail("unknown request");
    }
    uint64_t nanoseconds = cpu_time() - start;

    if (status >= 0 && result) {
        result->methods->status(result, &status);
        result->methods->output(result, &output);
        result->methods->messages(result, &messages);
    }
    Span answer = request->kind == REQUEST_VALIDATE ? request->input : span_of(output);
    reply(request, status, nanoseconds, answer, span_of(messages));

    release(messages);
    release(output);
    release(result);
}

int main(int argc, char **argv) {
    if (argc != 2) fail("usage: host LIBRARY");
    open_channel();
    load(argv[1]);

    Request request;
    while (next_request(&request, SECONDS_PER_REQUEST)) serve(&request);
    _Exit(0);
}
