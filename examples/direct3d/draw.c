// Compiles two Vulkan shaders with dxilc as it starts, draws a triangle with Direct3D 12, and saves a PNG.
//
//     draw VERTEX.spv FRAGMENT.spv OUT.png
//
// `run`, beside this file, builds and runs it on vkd3d. With MinGW it takes -ld3d12 in vkd3d's place.
// It draws once and ends, so it leaves Direct3D's objects to the system.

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
#endif

#include <dxilc.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A row is a multiple of 256 bytes, as a copy into a buffer needs.
enum { SIDE = 256, ROW_BYTES = SIDE * 4 };
static const DXGI_FORMAT FORMAT = DXGI_FORMAT_R8G8B8A8_UNORM;

// In Vulkan's coordinates, where y points down.
static const struct Vertex {
    float position[2], color[3];
} VERTICES[] = {{{0, -0.75F}, {1, 0, 0}}, {{0.75F, 0.75F}, {0, 1, 0}}, {{-0.75F, 0.75F}, {0, 0, 1}}};
static const float BACKGROUND[4] = {0.2F, 0.2F, 0.2F, 1};
static const float PUSH_CONSTANTS[2] = {16, 0.6F};

static ID3D12Device *device;

_Noreturn static void fail(const char *what, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

#define CHECK(call) (FAILED(call) ? fail(#call, "failed") : (void)0)

static dxilc_shader *compile(dxilc_compiler *compiler, const char *path, const dxilc_options *options) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint32_t *words = size > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc(size) : NULL;
    if (!words || fread(words, size, 1, file) != 1) fail(path, "cannot be read");
    (void)fclose(file);

    dxilc_shader *shader = NULL;
    dxilc_blob *error = NULL;
    if (dxilc_compile(compiler, words, size / 4, options, &shader, &error) != DXILC_OK) {
        fail(path, dxilc_blob_data(error, NULL));
    }
    free(words);
    return shader;
}

static D3D12_SHADER_BYTECODE bytecode(const dxilc_shader *shader) {
    dxilc_shader_info info = {.size = sizeof info};
    dxilc_shader_get_info(shader, &info, NULL);
    return (D3D12_SHADER_BYTECODE){info.container, info.container_size};
}

// dxilc derives a root signature from what the shaders use. Push constants are its first parameter.
static ID3D12RootSignature *create_root_signature(dxilc_shader *shaders[2]) {
    dxilc_blob *blob = NULL;
    dxilc_blob *error = NULL;
    if (dxilc_root_signature(shaders, 2, 0, &blob, &error) != DXILC_OK) {
        fail("the root signature", dxilc_blob_data(error, NULL));
    }
    size_t size = 0;
    const char *bytes = dxilc_blob_data(blob, &size);
    ID3D12RootSignature *signature = NULL;
    CHECK(ID3D12Device_CreateRootSignature(device, 0, bytes, size, &IID_ID3D12RootSignature, (void **)&signature));
    dxilc_blob_destroy(blob);
    return signature;
}

static void set_pipeline(ID3D12GraphicsCommandList *commands, const char *vertex_path, const char *fragment_path) {
    dxilc_compiler *compiler = NULL;
    if (dxilc_compiler_create(&compiler, NULL) != DXILC_OK) fail("dxilc", "cannot start");
    // Direct3D's y points up, so the last stage before the rasterizer turns it over.
    const dxilc_options flipped = {.size = sizeof flipped, .flip_y = DXILC_FLIP_ALWAYS};
    dxilc_shader *shaders[2] = {compile(compiler, vertex_path, &flipped), compile(compiler, fragment_path, NULL)};
    dxilc_compiler_destroy(compiler);

    // The input at location N is TEXCOORD N.
    const D3D12_INPUT_ELEMENT_DESC inputs[] = {
        {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, .AlignedByteOffset = offsetof(struct Vertex, position)},
        {"TEXCOORD", 1, DXGI_FORMAT_R32G32B32_FLOAT, .AlignedByteOffset = offsetof(struct Vertex, color)},
    };
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC description = {
        .pRootSignature = create_root_signature(shaders),
        .VS = bytecode(shaders[0]),
        .PS = bytecode(shaders[1]),
        .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
        .SampleMask = UINT32_MAX,
        .RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE, .DepthClipEnable = TRUE},
        .InputLayout = {inputs, 2},
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = 1,
        .RTVFormats = {FORMAT},
        .SampleDesc.Count = 1,
    };
    ID3D12PipelineState *state = NULL;
    CHECK(ID3D12Device_CreateGraphicsPipelineState(device, &description, &IID_ID3D12PipelineState, (void **)&state));
    dxilc_shader_destroy(shaders[0]);
    dxilc_shader_destroy(shaders[1]);

    ID3D12GraphicsCommandList_SetPipelineState(commands, state);
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(commands, description.pRootSignature);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(commands, 0, 2, PUSH_CONSTANTS, 0);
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

static void draw_triangle(ID3D12GraphicsCommandList *commands) {
    ID3D12Resource *buffer = create_buffer(sizeof VERTICES, D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ);
    memcpy(map(buffer), VERTICES, sizeof VERTICES);
    ID3D12Resource_Unmap(buffer, 0, NULL);
    const D3D12_VERTEX_BUFFER_VIEW view = {ID3D12Resource_GetGPUVirtualAddress(buffer), sizeof VERTICES,
                                           sizeof *VERTICES};
    ID3D12GraphicsCommandList_IASetVertexBuffers(commands, 0, 1, &view);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(commands, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D12GraphicsCommandList_DrawInstanced(commands, 3, 1, 0, 0);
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

int main(int argc, char **argv) {
    if (argc != 4) fail("usage", "draw VERTEX.spv FRAGMENT.spv OUT.png");
    const D3D12_COMMAND_LIST_TYPE direct = D3D12_COMMAND_LIST_TYPE_DIRECT;
    ID3D12CommandAllocator *allocator = NULL;
    ID3D12GraphicsCommandList *commands = NULL;
    CHECK(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device));
    CHECK(ID3D12Device_CreateCommandAllocator(device, direct, &IID_ID3D12CommandAllocator, (void **)&allocator));
    CHECK(ID3D12Device_CreateCommandList(device, 0, direct, allocator, NULL, &IID_ID3D12GraphicsCommandList,
                                         (void **)&commands));

    set_pipeline(commands, argv[1], argv[2]);
    ID3D12Resource *target = set_target(commands);
    draw_triangle(commands);
    ID3D12Resource *pixels = copy_to_buffer(commands, target);
    run_and_wait(commands);

    png_image image = {.version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&image, argv[3], 0, map(pixels), ROW_BYTES, NULL)) fail(argv[3], image.message);
    return 0;
}
