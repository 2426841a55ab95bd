// Asks dxcompiler.dll what a debugger or an engine would ask about a container or a PDB, and answers with text.
// Built with MinGW. The library's strings are not freed, since that takes a library of Windows.

#include "com.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum { REQUEST_SOURCES, REQUEST_REFLECTION, REQUEST_STEPS };
enum { SECONDS_PER_REQUEST = 300, MOST_TEXT = 1 << 26 };

static const Guid PDB_CLASS = {0x54621dfb, 0xf2ce, 0x457e, {0xae, 0x8c, 0xec, 0x35, 0x5f, 0xae, 0xec, 0x7c}};
static const Guid OPTIMIZER_CLASS = {0xae2cd79f, 0xcc22, 0x453f, {0x9b, 0x6b, 0xb1, 0x24, 0xe7, 0xa5, 0x20, 0x4c}};
static const Guid PDB_ID = {0xe6c9647e, 0x9d6a, 0x4c3b, {0xb9, 0x4c, 0x52, 0x4b, 0x5a, 0x6c, 0x34, 0x3d}};
static const Guid OPTIMIZER_ID = {0x25740e2e, 0x9cba, 0x401b, {0x91, 0x19, 0x4f, 0xb4, 0x2f, 0x39, 0xf2, 0x70}};
static const Guid FACTORY_ID = {0x9c2a040d, 0x8068, 0x44ec, {0x8c, 0x68, 0x8b, 0xfe, 0xf1, 0xb4, 0x37, 0x89}};
static const Guid SHADER_ID = {0x5a58797d, 0xa72c, 0x478d, {0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e}};
static const Guid LIBRARY_ID = {0x8e349d19, 0x54db, 0x4a56, {0x9d, 0xc9, 0x11, 0x9d, 0x87, 0xbd, 0xb8, 0x04}};

#define OBJECT(name, ...)                                                                                              \
    struct name {                                                                                                      \
        const struct {                                                                                                 \
            __VA_ARGS__                                                                                                \
        } *methods;                                                                                                    \
    }
#define CALL(object, method, ...) (object)->methods->method((object), __VA_ARGS__)

typedef Status (*Count)(void *self, uint32_t *out);
typedef Status (*Name)(void *self, wchar_t **out);
typedef Status (*NthName)(void *self, uint32_t index, wchar_t **out);

// IDxcPdbUtils.
OBJECT(Pdb, UnknownMethods unknown; Status (*load)(void *self, Blob *file); Count source_count;
       Status (*source)(void *self, uint32_t index, Blob **out); NthName source_name; void *unused[6];
       Count define_count; NthName define; Name profile; Name entry; Name main_file;
       Status (*hash)(void *self, Blob **out); Name name;);

// ID3D12ShaderReflection and its kin. The descriptions go as far as we read, and have room for the rest.
typedef struct {
    uint32_t kind, scalar, rows, columns, elements, members, offset;
    const char *name;
} TypeDescription;
typedef struct {
    const char *name;
    uint32_t offset, size, flags, rest[8];
} VariableDescription;
typedef struct {
    const char *name;
    uint32_t kind, variables, size, flags;
} BufferDescription;
typedef struct {
    uint32_t version;
    const char *creator;
    uint32_t flags, buffers, rest[64];
} ShaderDescription;
OBJECT(Type, Status (*describe)(void *self, TypeDescription *out); struct Type *(*member)(void *self, uint32_t index);
       void *unused; const char *(*member_name)(void *self, uint32_t index););
OBJECT(Variable, Status (*describe)(void *self, VariableDescription *out); struct Type *(*type)(void *self););
OBJECT(Buffer, Status (*describe)(void *self, BufferDescription *out);
       struct Variable *(*variable)(void *self, uint32_t index););
OBJECT(Function, Status (*describe)(void *self, ShaderDescription *out);
       struct Buffer *(*buffer)(void *self, uint32_t index););
OBJECT(Shader, UnknownMethods unknown; Status (*describe)(void *self, ShaderDescription *out);
       struct Buffer *(*buffer)(void *self, uint32_t index););
OBJECT(Library, UnknownMethods unknown; void *unused; struct Function *(*function)(void *self, int32_t index););

// What PIX steps through a shader with.
OBJECT(Optimizer, UnknownMethods unknown; void *unused[2];
       Status (*run)(void *self, Blob *in, const wchar_t **passes, uint32_t count, Blob **out, Blob **log););
OBJECT(Named, UnknownMethods unknown; Name name; Status (*type)(void *self, struct Named **out););
OBJECT(Live, UnknownMethods unknown; Count count; Status (*variable)(void *self, uint32_t index, struct Named **out););
OBJECT(Places, UnknownMethods unknown; uint32_t (*count)(void *self); uint32_t (*line)(void *self, uint32_t index);
       void *unused; NthName file;);
OBJECT(Steps, UnknownMethods unknown; Status (*live)(void *self, uint32_t step, struct Live **out); void *unused;
       NthName function; Status (*depth)(void *self, uint32_t step, uint32_t *out); void *more_unused;
       Status (*places)(void *self, uint32_t step, struct Places **out););
OBJECT(Factory, UnknownMethods unknown; Status (*steps)(void *self, struct Steps **out););

static char answer[MOST_TEXT];
static size_t length;

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...) {
    va_list values;
    va_start(values, format);
    int added = vsnprintf(answer + length, MOST_TEXT - length, format, values);
    va_end(values);
    if (added < 0 || (size_t)added >= MOST_TEXT - length) fail("the answer is too long");
    length += (size_t)added;
}

// A key and a value, each ending in NUL. A name that is not there is empty.
static void say_name(struct Pdb *pdb, const char *key, Name get) {
    wchar_t *name = NULL;
    say("%s%c%ls%c", key, 0, get(pdb, &name) >= 0 && name ? name : L"", 0);
}

static Status say_sources(struct Pdb *pdb) {
    say_name(pdb, "name", pdb->methods->name);
    say_name(pdb, "entry", pdb->methods->entry);
    say_name(pdb, "profile", pdb->methods->profile);
    say_name(pdb, "main", pdb->methods->main_file);
    uint32_t count = 0;
    wchar_t *name = NULL;
    CALL(pdb, define_count, &count);
    for (uint32_t at = 0; at < count && CALL(pdb, define, at, &name) >= 0; at++) say("define%c%ls%c", 0, name, 0);
    Status status = CALL(pdb, source_count, &count);
    for (uint32_t at = 0; status >= 0 && at < count; at++) {
        Blob *text = NULL;
        status = CALL(pdb, source, at, &text);
        if (status >= 0) status = CALL(pdb, source_name, at, &name);
        Span span = span_of(text);
        if (status >= 0) say("%ls%c%.*s%c", name, 0, (int)span.size, span.data ? (const char *)span.data : "", 0);
        release(text);
    }
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the type
static void say_type(struct Type *type, int depth) {
    TypeDescription it = {0};
    CALL(type, describe, &it);
    say("%s, class %u, type %u, %ux%u, %u elements, at %u\n", it.name ? it.name : "", it.kind, it.scalar, it.rows,
        it.columns, it.elements, it.offset);
    for (uint32_t at = 0; at < it.members; at++) {
        say("%*s%s: ", 2 * depth, "", CALL(type, member_name, at));
        say_type(CALL(type, member, at), depth + 1);
    }
}

static void say_buffer(struct Buffer *buffer) {
    BufferDescription it = {0};
    CALL(buffer, describe, &it);
    say("buffer %s: kind %u, %u bytes\n", it.name ? it.name : "", it.kind, it.size);
    for (uint32_t at = 0; at < it.variables; at++) {
        struct Variable *variable = CALL(buffer, variable, at);
        VariableDescription own = {0};
        CALL(variable, describe, &own);
        say("  %s: %u bytes at %u, %s, ", own.name, own.size, own.offset, own.flags ? "used" : "unused");
        say_type(variable->methods->type(variable), 2);
    }
}

// For a library, the buffers of its first function.
static Status say_reflection(Span input) {
    Utils *utils = create_utils();
    Text text = {input.data, input.size, 0};
    ShaderDescription it = {0};
    void *object = NULL;
    Status status = CALL(utils, reflect, &text, &SHADER_ID, &object);
    if (status >= 0) {
        struct Shader *shader = object;
        status = CALL(shader, describe, &it);
        for (uint32_t at = 0; at < it.buffers; at++) say_buffer(CALL(shader, buffer, at));
    } else if (CALL(utils, reflect, &text, &LIBRARY_ID, &object) >= 0) {
        struct Function *function = CALL((struct Library *)object, function, 0);
        status = CALL(function, describe, &it);
        for (uint32_t at = 0; at < it.buffers; at++) say_buffer(CALL(function, buffer, at));
    }
    release(object);
    release(utils);
    return status;
}

static void say_variables(struct Steps *steps, uint32_t step) {
    struct Live *live = NULL;
    uint32_t count = 0;
    if (CALL(steps, live, step, &live) >= 0 && live) CALL(live, count, &count);
    for (uint32_t at = 0; at < count; at++) {
        struct Named *variable = NULL;
        struct Named *type = NULL;
        wchar_t *names[2] = {NULL, NULL};
        if (CALL(live, variable, at, &variable) < 0 || CALL(variable, type, &type) < 0 ||
            CALL(type, name, &names[0]) < 0 || CALL(variable, name, &names[1]) < 0) {
            fail("a variable has no name or no type");
        }
        say("\t%ls %ls", names[0], names[1]);
        release(type);
        release(variable);
    }
    release(live);
}

// A line for each instruction that has a place: its file and line, its function, the depth of that, and the variables.
static Status say_steps(struct Pdb *pdb, Blob *container) {
    static const wchar_t *passes[] = {L"-opt-mod-passes", L"-dxil-dbg-value-to-dbg-declare",
                                      L"-dxil-annotate-with-virtual-regs"};
    struct Optimizer *optimizer = create(&OPTIMIZER_CLASS, &OPTIMIZER_ID);
    Blob *module = NULL;
    Blob *log = NULL;
    void *factory = NULL;
    struct Steps *steps = NULL;
    Status status = CALL(optimizer, run, container, passes, 3, &module, &log);
    if (status >= 0) status = CALL(pdb, load, module);
    if (status >= 0) status = pdb->methods->unknown.query(pdb, &FACTORY_ID, &factory);
    if (status >= 0) status = CALL((struct Factory *)factory, steps, &steps);
    uint32_t depth = 0;
    for (uint32_t step = 0; status >= 0 && CALL(steps, depth, step, &depth) >= 0; step++) {
        struct Places *places = NULL;
        wchar_t *file = NULL;
        wchar_t *function = NULL;
        status = CALL(steps, places, step, &places);
        if (status >= 0 && places->methods->count(places) > 0 && CALL(places, file, 0, &file) >= 0 &&
            CALL(steps, function, step, &function) >= 0) {
            say("%ls:%u %ls %u", file, CALL(places, line, 0), function, depth);
            say_variables(steps, step);
            say("\n");
        }
        release(places);
    }
    release(steps);
    release(factory);
    release(log);
    release(module);
    release(optimizer);
    return status;
}

static Status serve(const Request *request) {
    Bytes input = bytes_of(request->input);
    struct Pdb *pdb = create(&PDB_CLASS, &PDB_ID);
    Status status = 0;
    switch (request->kind) {
    case REQUEST_SOURCES:
        status = CALL(pdb, load, &input.blob);
        if (status >= 0) status = say_sources(pdb);
        break;
    case REQUEST_REFLECTION: status = say_reflection(request->input); break;
    case REQUEST_STEPS: status = say_steps(pdb, &input.blob); break;
    default: fail("unknown request");
    }
    release(pdb);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 2) fail("usage: host LIBRARY");
    open_channel();
    load(argv[1]);

    Request request;
    while (next_request(&request, SECONDS_PER_REQUEST)) {
        length = 0;
        Status status = serve(&request);
        reply(&request, status, 0, (Span){answer, length}, (Span){0});
    }
    _Exit(0);
}
