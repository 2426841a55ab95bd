// Runs a test's plan through the Direct3D 12 API: vkd3d's on Linux, and the system's when built with MinGW.
//
// A job is 32-bit words and blobs, which run/direct3d writes in the order that these files take them. Enumerations
// are Direct3D's. Any failure ends the process, so nothing is unwound.

#ifndef JOB_H
#define JOB_H

#define COBJMACROS
#ifdef _WIN32
#include <windows.h>
// Some releases of MinGW make this `extern`, which the static wrappers cannot be.
#undef FORCEINLINE
#define FORCEINLINE inline
#define WIDL_C_INLINE_WRAPPERS
#include <d3d12.h>
#else
#include <vkd3d_windows.h>
#define WIDL_C_INLINE_WRAPPERS
#include <vkd3d_d3d12.h>
#endif

#include "../channel.h"

#define CHECK(call) check(call, #call)

// Each is in the common state between two submissions.
typedef struct {
    ID3D12Resource *object;
    D3D12_RESOURCE_DESC description;
    // Of the texels. That of a depth texture's description is typeless.
    DXGI_FORMAT format;
    // Bytes of content, with no padding.
    size_t size;
    D3D12_RESOURCE_STATES state;
} Resource;

// The heaps of a pass.
typedef struct {
    ID3D12DescriptorHeap *views;
    ID3D12DescriptorHeap *samplers;
} Heaps;

extern ID3D12Device *device;
// Always open.
extern ID3D12GraphicsCommandList *commands;

// main.c
void check(HRESULT result, const char *call);
uint32_t take_word(void);
Span take_blob(void);
// Room for `size` more bytes of the reply, until the next call.
void *give(size_t size);
// Zeros, and an object, that last to the end of the job.
void *allocate(size_t count, size_t size);
void release_later(void *object);

// device.c
void open_device(const char *adapter);
void describe_device(void);
// Runs the commands, and waits for them.
void submit(void);

// resources.c
void create_resources(void);
void read_back_resources(void);
// The resource whose number comes next, in a state for this use until `end_uses`.
Resource *take_resource(D3D12_RESOURCE_STATES state);
void end_uses(void);
D3D12_GPU_VIRTUAL_ADDRESS upload(Span bytes);

// descriptors.c
Heaps create_heaps(void);
D3D12_GPU_DESCRIPTOR_HANDLE table_at(ID3D12DescriptorHeap *heap, uint32_t index);
D3D12_CPU_DESCRIPTOR_HANDLE target_view(const Resource *texture);
D3D12_CPU_DESCRIPTOR_HANDLE depth_view(const Resource *texture);

// passes.c
void run_pass(void);

#endif
