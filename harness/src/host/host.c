// Loads DXC's library and serves requests on standard input, so that a crash in DXC ends only this process.
// Built natively for libdxcompiler.so and with MinGW for dxil.dll. mod.rs holds the other end.
//
//   request: u32 kind, blob input, blob arguments (wide strings, each ending in NUL)
//   reply:   u32 HRESULT, u64 nanoseconds of CPU time, blob output, blob messages
//   blob:    u32 size, bytes

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <dlfcn.h>
#endif

enum { REQUEST_VALIDATE, REQUEST_DISASSEMBLE, REQUEST_COMPILE };
enum { VALIDATE_IN_PLACE = 1, UTF8 = 65001, MOST_ARGUMENTS = 4096, SECONDS_PER_REQUEST = 300 };

typedef int32_t Status;
#define NO_INTERFACE ((Status)0x80004002)

typedef struct {
    uint32_t a;
    uint16_t b, c;
    uint8_t d[8];
} Guid;

static const Guid COMPILER_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const Guid UTILS_CLASS = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
static const Guid VALIDATOR_CLASS = {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
static const Guid COMPILER_ID = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const Guid UTILS_ID = {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
static const Guid VALIDATOR_ID = {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};
static const Guid RESULT_ID = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
static const Guid BLOB_ID = {0x8ba5fb08, 0x5195, 0x40e2, {0xac, 0x58, 0x0d, 0x98, 0x9c, 0x3a, 0x01, 0x02}};

// A COM object starts with a pointer to its methods. Each table below goes as far as we call.
typedef struct {
    Status (*query)(void *self, const Guid *id, void **out);
    uint32_t (*add_ref)(void *self);
    uint32_t (*release)(void *self);
} UnknownMethods;

typedef struct {
    UnknownMethods unknown;
    void *(*data)(void *self);
    size_t (*size)(void *self);
} BlobMethods;
typedef struct {
    const BlobMethods *methods;
} Blob;

typedef struct {
    const struct {
        UnknownMethods unknown;
        Status (*status)(void *self, Status *out);
        Status (*output)(void *self, Blob **out);
        Status (*messages)(void *self, Blob **out);
    } *methods;
} Result;

typedef struct {
    const void *data;
    size_t size;
    uint32_t encoding;
} Text;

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
        void *unused[6];
        Status (*create_includer)(void *self, void **out);
    } *methods;
} Utils;

typedef struct {
    const struct {
        UnknownMethods unknown;
        Status (*validate)(void *self, Blob *container, uint32_t flags, Result **out);
    } *methods;
} Validator;

// Bytes of a request. They double as an IDxcBlob, since dxil.dll has no way to make one.
typedef struct {
    Blob blob;
    void *data;
    uint32_t size;
} Bytes;

static Status bytes_query(void *self, const Guid *id, void **out) {
    *out = memcmp(id, &BLOB_ID, sizeof *id) == 0 ? self : NULL;
    return *out ? 0 : NO_INTERFACE;
}
static uint32_t bytes_count(void *self) { return self != NULL; }
static void *bytes_data(void *self) { return ((Bytes *)self)->data; }
static size_t bytes_size(void *self) { return ((Bytes *)self)->size; }
static const BlobMethods BYTES_METHODS = {{bytes_query, bytes_count, bytes_count}, bytes_data, bytes_size};

typedef Status (*CreateInstance)(const Guid *class_id, const Guid *id, void **out);
static CreateInstance create_instance;
static FILE *replies;

_Noreturn static void fail(const char *what) {
    (void)fputs(what, stderr);
    _Exit(1);
}

#ifdef _WIN32
static void load(const char *path) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    _setmode(STDIN_FILENO, _O_BINARY);
    _setmode(fileno(replies), _O_BINARY);
    HMODULE library = LoadLibraryA(path);
    if (!library) fail("the library could not be loaded");
    create_instance = (CreateInstance)(void *)GetProcAddress(library, "DxcCreateInstance");
}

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

// Nothing is timed under Wine.
static uint64_t cpu_time(void) { return 0; }
#else
static void load(const char *path) {
    void *library = dlopen(path, RTLD_LAZY);
    if (!library) fail(dlerror());
    create_instance = (CreateInstance)dlsym(library, "DxcCreateInstance");
}

static void limit_time(unsigned seconds) { alarm(seconds); }

static uint64_t cpu_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return ((uint64_t)now.tv_sec * 1000000000) + (uint64_t)now.tv_nsec;
}
#endif

static void *create(const Guid *class_id, const Guid *id) {
    void *object = NULL;
    if (!create_instance || create_instance(class_id, id, &object) < 0) fail("the library lacks a class of DXC's");
    return object;
}

static void release(void *object) {
    if (object) (*(const UnknownMethods **)object)->release(object);
}

static Bytes read_bytes(void) {
    Bytes bytes = {{&BYTES_METHODS}, NULL, 0};
    if (fread(&bytes.size, sizeof bytes.size, 1, stdin) != 1) fail("a request was cut short");
    bytes.data = calloc((size_t)bytes.size + sizeof(wchar_t), 1);
    if (!bytes.data || fread(bytes.data, 1, bytes.size, stdin) != bytes.size) fail("a request was cut short");
    return bytes;
}

static void write_raw(const void *data, size_t size) {
    if (size && fwrite(data, size, 1, replies) != 1) fail("nobody reads the reply");
}

static void write_blob(Blob *blob) {
    uint32_t size = blob ? (uint32_t)blob->methods->size(blob) : 0;
    write_raw(&size, sizeof size);
    if (size) write_raw(blob->methods->data(blob), size);
}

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

static Status disassemble(const Bytes *container, Result **result) {
    Text text = {container->data, container->size, 0};
    return compiler()->methods->disassemble(compiler(), &text, &RESULT_ID, result);
}

static Status compile(const Bytes *source, const Bytes *arguments, Result **result) {
    static void *includer;
    if (!includer) {
        Utils *utils = create(&UTILS_CLASS, &UTILS_ID);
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

static void serve(uint32_t kind) {
    Bytes input = read_bytes();
    Bytes arguments = read_bytes();
    Result *result = NULL;
    Blob *output = NULL;
    Blob *messages = NULL;

    limit_time(SECONDS_PER_REQUEST);
    uint64_t start = cpu_time();
    Status status = 0;
    switch (kind) {
    case REQUEST_VALIDATE: status = validate(&input, &result); break;
    case REQUEST_DISASSEMBLE: status = disassemble(&input, &result); break;
    case REQUEST_COMPILE: status = compile(&input, &arguments, &result); break;
    default: fail("unknown request");
    }
    uint64_t nanoseconds = cpu_time() - start;
    limit_time(0);

    if (status >= 0 && result) {
        result->methods->status(result, &status);
        result->methods->output(result, &output);
        result->methods->messages(result, &messages);
    }
    write_raw(&status, sizeof status);
    write_raw(&nanoseconds, sizeof nanoseconds);
    write_blob(kind == REQUEST_VALIDATE ? &input.blob : output);
    write_blob(messages);
    if (fflush(replies) != 0) fail("nobody reads the reply");

    release(messages);
    release(output);
    release(result);
    free(arguments.data);
    free(input.data);
}

int main(int argc, char **argv) {
    if (argc != 2) fail("usage: host LIBRARY");
    // What DXC prints must not be taken for a reply.
    int descriptor = dup(STDOUT_FILENO);
    if (descriptor < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) fail("no standard output");
    replies = fdopen(descriptor, "wb");
    if (!replies) fail("no standard output");
    load(argv[1]);

    uint32_t kind = 0;
    while (fread(&kind, sizeof kind, 1, stdin) == 1) serve(kind);
    _Exit(0);
}
