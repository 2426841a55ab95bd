// Loads one of DXC's libraries, and makes its objects.

#ifndef COM_H
#define COM_H

#include "channel.h"

typedef int32_t Status;

typedef struct {
    uint32_t a;
    uint16_t b, c;
    uint8_t d[8];
} Guid;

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
    const void *data;
    size_t size;
    uint32_t encoding;
} Text;

typedef struct {
    const struct {
        UnknownMethods unknown;
        void *unused[6];
        Status (*create_includer)(void *self, void **out);
        void *more_unused[3];
        Status (*reflect)(void *self, const Text *data, const Guid *id, void **out);
    } *methods;
} Utils;

// Bytes of a request. They double as an IDxcBlob, since dxil.dll has no way to make one.
typedef struct {
    Blob blob;
    Span span;
} Bytes;

Bytes bytes_of(Span span);

void load(const char *path);
void *create(const Guid *class_id, const Guid *id);
Utils *create_utils(void);

// Both take null.
void release(void *object);
Span span_of(Blob *blob);

#endif
