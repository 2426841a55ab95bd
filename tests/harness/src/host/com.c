#include "com.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#define NO_INTERFACE ((Status)0x80004002)

static const Guid UTILS_CLASS = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
static const Guid UTILS_ID = {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
static const Guid BLOB_ID = {0x8ba5fb08, 0x5195, 0x40e2, {0xac, 0x58, 0x0d, 0x98, 0x9c, 0x3a, 0x01, 0x02}};

static Status bytes_query(void *self, const Guid *id, void **out) {
    *out = memcmp(id, &BLOB_ID, sizeof *id) == 0 ? self : NULL;
    return *out ? 0 : NO_INTERFACE;
}
static uint32_t bytes_count(void *self) { return self != NULL; }
static void *bytes_data(void *self) { return (void *)((Bytes *)self)->span.data; }
static size_t bytes_size(void *self) { return ((Bytes *)self)->span.size; }
static const BlobMethods BYTES_METHODS = {{bytes_query, bytes_count, bytes_count}, bytes_data, bytes_size};

Bytes bytes_of(Span span) { return (Bytes){{&BYTES_METHODS}, span}; }

typedef Status (*CreateInstance)(const Guid *class_id, const Guid *id, void **out);
static CreateInstance create_instance;

#ifdef _WIN32
void load(const char *path) {
    HMODULE library = LoadLibraryA(path);
    if (!library) fail("the library could not be loaded");
    create_instance = (CreateInstance)(void *)GetProcAddress(library, "DxcCreateInstance");
}
#else
void load(const char *path) {
    void *library = dlopen(path, RTLD_LAZY);
    if (!library) fail(dlerror());
    create_instance = (CreateInstance)dlsym(library, "DxcCreateInstance");
}
#endif

void *create(const Guid *class_id, const Guid *id) {
    void *object = NULL;
    if (!create_instance || create_instance(class_id, id, &object) < 0) fail("the library lacks a class of DXC's");
    return object;
}

Utils *create_utils(void) { return create(&UTILS_CLASS, &UTILS_ID); }

void release(void *object) {
    if (object) (*(const UnknownMethods **)object)->release(object);
}

Span span_of(Blob *blob) {
    return blob ? (Span){blob->methods->data(blob), blob->methods->size(blob)} : (Span){0};
}
