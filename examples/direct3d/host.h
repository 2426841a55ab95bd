// The plain Direct3D 12 that the examples share: a device, buffers, and a target that is saved as a PNG.
// They draw and end, so they leave Direct3D's objects to the system.

#ifndef HOST_H
#define HOST_H

#define COBJMACROS
#define INITGUID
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
// vkd3d_utils.h would need Vulkan's headers.
HRESULT WINAPI D3D12CreateDevice(IUnknown *adapter, D3D_FEATURE_LEVEL level, REFIID id, void **device);
HRESULT WINAPI D3D12SerializeVersionedRootSignature(const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *description,
                                                    ID3DBlob **blob, ID3DBlob **error);
#endif

#include <png.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A row is a multiple of 256 bytes, as a copy into a buffer needs.
enum { SIDE = 256, ROW_BYTES = SIDE * 4 };
static const DXGI_FORMAT FORMAT = DXGI_FORMAT_R8G8B8A8_UNORM;
static const float BACKGROUND[4] = {0.2F, 0.2F, 0.2F, 1};

static ID3D12Device *device;

_Noreturn static void fail(const char *what, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

#define CHECK(call) (FAILED(call) ? fail(#call, "failed") : (void)0)

static uint32_t *read_words(const char *path, size_t *count) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint32_t *words = size > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc(size) : NULL;
    if (!words || fread(words, size, 1, file) != 1) fail(path, "cannot be read");
    (void)fclose(file);
    *count = size / 4;
    return words;
}

static void create_device(void) {
    CHECK(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device));
}

static ID3D12GraphicsCommandList *begin_commands(void) {
    const D3D12_COMMAND_LIST_TYPE direct = D3D12_COMMAND_LIST_TYPE_DIRECT;
    ID3D12CommandAllocator *allocator = NULL;
    ID3D12GraphicsCommandList *commands = NULL;
    CHECK(ID3D12Device_CreateCommandAllocator(device, direct, &IID_ID3D12CommandAllocator, (void **)&allocator));
    CHECK(ID3D12Device_CreateCommandList(device, 0, direct, allocator, NULL, &IID_ID3D12GraphicsCommandList,
                                         (void **)&commands));
    return commands;
}

static ID3D12Resource *create_resource(D3D12_RESOURCE_DESC description, D3D12_HEAP_TYPE type,
                                       D3D12_RESOURCE_STATES state) {
    const D3D12_HEAP_PROPERTIES heap = {.Type = type};
    description.DepthOrArraySize = description.MipLevels = description.SampleDesc.Count = 1;
    ID3D12Resource *resource = NULL;
    CHECK(ID3D12Device_CreateCommittedResource(device, &heap, D3D12_HEAP_FLAG_NONE, &description, state, NULL,
                                               &IID_ID3D12Resource, (void **)&resource));
    return resource;
}

static ID3D12Resource *create_buffer(UINT64 size, D3D12_HEAP_TYPE type, D3D12_RESOURCE_STATES state) {
    const D3D12_RESOURCE_DESC description = {D3D12_RESOURCE_DIMENSION_BUFFER, .Width = size, .Height = 1,
                                             .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    return create_resource(description, type, state);
}

static void *map(ID3D12Resource *buffer) {
    void *bytes = NULL;
    CHECK(ID3D12Resource_Map(buffer, 0, NULL, &bytes));
    return bytes;
}

// Its size is rounded up to 256 bytes, as a view of constants needs.
static ID3D12Resource *upload(const void *bytes, size_t size) {
    ID3D12Resource *buffer =
        create_buffer((size + 255) / 256 * 256, D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ);
    memcpy(map(buffer), bytes, size);
    ID3D12Resource_Unmap(buffer, 0, NULL);
    return buffer;
}

static ID3D12Resource *set_target(ID3D12GraphicsCommandList *commands) {
    const D3D12_RESOURCE_DESC description = {D3D12_RESOURCE_DIMENSION_TEXTURE2D, .Width = SIDE, .Height = SIDE,
                                             .Format = FORMAT, .Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
    ID3D12Resource *target = create_resource(description, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_RENDER_TARGET);
    const D3D12_DESCRIPTOR_HEAP_DESC one_view = {D3D12_DESCRIPTOR_HEAP_TYPE_RTV, .NumDescriptors = 1};
    ID3D12DescriptorHeap *heap = NULL;
    CHECK(ID3D12Device_CreateDescriptorHeap(device, &one_view, &IID_ID3D12DescriptorHeap, (void **)&heap));
    D3D12_CPU_DESCRIPTOR_HANDLE view = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap);
    ID3D12Device_CreateRenderTargetView(device, target, NULL, view);

    ID3D12GraphicsCommandList_ClearRenderTargetView(commands, view, BACKGROUND, 0, NULL);
    ID3D12GraphicsCommandList_OMSetRenderTargets(commands, 1, &view, FALSE, NULL);
    ID3D12GraphicsCommandList_RSSetViewports(commands, 1, &(D3D12_VIEWPORT){0, 0, SIDE, SIDE, 0, 1});
    ID3D12GraphicsCommandList_RSSetScissorRects(commands, 1, &(D3D12_RECT){0, 0, SIDE, SIDE});
    return target;
}

static ID3D12Resource *copy_to_buffer(ID3D12GraphicsCommandList *commands, ID3D12Resource *target) {
    ID3D12Resource *buffer =
        create_buffer((UINT64)SIDE * ROW_BYTES, D3D12_HEAP_TYPE_READBACK, D3D12_RESOURCE_STATE_COPY_DEST);
    const D3D12_RESOURCE_BARRIER barrier = {
        .Transition = {target, 0, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_SOURCE}};
    const D3D12_TEXTURE_COPY_LOCATION from = {target, .Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
    const D3D12_TEXTURE_COPY_LOCATION to = {buffer, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                                            .PlacedFootprint.Footprint = {FORMAT, SIDE, SIDE, 1, ROW_BYTES}};
    ID3D12GraphicsCommandList_ResourceBarrier(commands, 1, &barrier);
    ID3D12GraphicsCommandList_CopyTextureRegion(commands, &to, 0, 0, 0, &from, NULL);
    return buffer;
}

static void run_and_wait(ID3D12GraphicsCommandList *commands) {
    const D3D12_COMMAND_QUEUE_DESC description = {.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
    ID3D12CommandQueue *queue = NULL;
    ID3D12Fence *fence = NULL;
    CHECK(ID3D12Device_CreateCommandQueue(device, &description, &IID_ID3D12CommandQueue, (void **)&queue));
    CHECK(ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)&fence));
    CHECK(ID3D12GraphicsCommandList_Close(commands));
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&commands);
    CHECK(ID3D12CommandQueue_Signal(queue, fence, 1));
    // With no event, the call itself waits.
    CHECK(ID3D12Fence_SetEventOnCompletion(fence, 1, NULL));
}

static void run_and_save(ID3D12GraphicsCommandList *commands, ID3D12Resource *target, const char *path) {
    ID3D12Resource *pixels = copy_to_buffer(commands, target);
    run_and_wait(commands);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&image, path, 0, map(pixels), ROW_BYTES, NULL)) fail(path, image.message);
}

#endif
