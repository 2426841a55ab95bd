// Opens the device, tells what it supports, and submits commands to it.

#define INITGUID
#include "job.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <dxgi1_4.h>
#else
// vkd3d_utils.h would need Vulkan's headers.
HRESULT WINAPI D3D12CreateDevice(IUnknown *adapter, D3D_FEATURE_LEVEL level, REFIID id, void **device);
#endif

// The layout of a job. A program that was built from other sources is told by it.
enum { JOB_VERSION = 1 };
// D3D_SHADER_MODEL and D3D12_FEATURE values that older headers lack.
enum { MODEL_6_0 = 0x60, MODEL_6_9 = 0x69, FEATURE_OPTIONS9 = 37, FEATURE_OPTIONS13 = 42, FEATURE_OPTIONS14 = 43 };

ID3D12Device *device;
ID3D12GraphicsCommandList *commands;
static ID3D12CommandQueue *queue;
static ID3D12CommandAllocator *allocator;
static ID3D12Fence *fence;

// `name` is null for the default, `warp`, or a number in DXGI's order.
static IUnknown *find_adapter(const char *name) {
    if (!name) return NULL;
#ifdef _WIN32
    IDXGIFactory4 *factory = NULL;
    IDXGIAdapter *adapter = NULL;
    CHECK(CreateDXGIFactory1(&IID_IDXGIFactory4, (void **)&factory));
    char *end = NULL;
    UINT number = strtoul(name, &end, 10);
    if (strcmp(name, "warp") == 0) {
        CHECK(IDXGIFactory4_EnumWarpAdapter(factory, &IID_IDXGIAdapter, (void **)&adapter));
    } else if (*end) {
        fail("an adapter is a number, or `warp`");
    } else {
        CHECK(IDXGIFactory4_EnumAdapters(factory, number, &adapter));
    }
    IDXGIFactory4_Release(factory);
    return (IUnknown *)adapter;
#else
    fail("vkd3d has no adapters: Vulkan's variables choose its device");
#endif
}

void open_device(const char *adapter) {
    const D3D12_COMMAND_LIST_TYPE direct = D3D12_COMMAND_LIST_TYPE_DIRECT;
    const D3D12_COMMAND_QUEUE_DESC description = {.Type = direct};
    CHECK(D3D12CreateDevice(find_adapter(adapter), D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device));
    CHECK(ID3D12Device_CreateCommandQueue(device, &description, &IID_ID3D12CommandQueue, (void **)&queue));
    CHECK(ID3D12Device_CreateCommandAllocator(device, direct, &IID_ID3D12CommandAllocator, (void **)&allocator));
    CHECK(ID3D12Device_CreateCommandList(device, 0, direct, allocator, NULL, &IID_ID3D12GraphicsCommandList,
                                         (void **)&commands));
    CHECK(ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)&fence));
}

// A runtime that does not know the question leaves the answer as it is.
static bool ask(int feature, void *answer, UINT size) {
    return SUCCEEDED(ID3D12Device_CheckFeatureSupport(device, (D3D12_FEATURE)feature, answer, size));
}

static uint32_t highest_model(void) {
    for (uint32_t known = MODEL_6_9; known >= MODEL_6_0; --known) {
        uint32_t model = known;
        if (ask(D3D12_FEATURE_SHADER_MODEL, &model, sizeof model)) return model;
    }
    return 0;
}

// The order of the words is that of `Device::read` in run/direct3d/device.rs.
void describe_device(void) {
    D3D12_FEATURE_DATA_D3D12_OPTIONS options = {0};
    D3D12_FEATURE_DATA_D3D12_OPTIONS1 options1 = {0};
    D3D12_FEATURE_DATA_D3D12_OPTIONS3 options3 = {0};
    D3D12_FEATURE_DATA_D3D12_OPTIONS4 options4 = {0};
    struct {
        BOOL mesh_statistics, mesh_layers, typed_atomic64, shared_atomic64, mesh_derivatives, wave_matrices;
    } options9 = {0};
    struct {
        BOOL any_pitch, any_alignment, inverted_height, inverted_depth, copies_across_dimensions, alpha_factor;
    } options13 = {0};
    struct {
        BOOL advanced_texture_ops, writable_msaa, two_stencil_references;
    } options14 = {0};
    ask(D3D12_FEATURE_D3D12_OPTIONS, &options, sizeof options);
    ask(D3D12_FEATURE_D3D12_OPTIONS1, &options1, sizeof options1);
    ask(D3D12_FEATURE_D3D12_OPTIONS3, &options3, sizeof options3);
    ask(D3D12_FEATURE_D3D12_OPTIONS4, &options4, sizeof options4);
    ask(FEATURE_OPTIONS9, &options9, sizeof options9);
    ask(FEATURE_OPTIONS13, &options13, sizeof options13);
    ask(FEATURE_OPTIONS14, &options14, sizeof options14);
    const uint32_t words[] = {
        JOB_VERSION,
        highest_model(),
        options13.inverted_height,
        options.DoublePrecisionFloatShaderOps,
        options.TiledResourcesTier >= D3D12_TILED_RESOURCES_TIER_2,
        options.PSSpecifiedStencilRefSupported,
        options.ConservativeRasterizationTier >= D3D12_CONSERVATIVE_RASTERIZATION_TIER_3,
        options.TypedUAVLoadAdditionalFormats,
        options.ROVsSupported,
        options.VPAndRTArrayIndexFromAnyShaderFeedingRasterizerSupportedWithoutGSEmulation,
        options1.WaveOps,
        options1.Int64ShaderOps,
        options3.BarycentricsSupported,
        options4.Native16BitShaderOpsSupported,
        options9.typed_atomic64,
        options9.shared_atomic64,
        options14.advanced_texture_ops,
    };
    memcpy(give(sizeof words), words, sizeof words);
}

void submit(void) {
    static UINT64 submitted;
    CHECK(ID3D12GraphicsCommandList_Close(commands));
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&commands);
    ++submitted;
    CHECK(ID3D12CommandQueue_Signal(queue, fence, submitted));
    // With no event, the call itself waits.
    CHECK(ID3D12Fence_SetEventOnCompletion(fence, submitted, NULL));
    CHECK(ID3D12Device_GetDeviceRemovedReason(device));
    CHECK(ID3D12CommandAllocator_Reset(allocator));
    CHECK(ID3D12GraphicsCommandList_Reset(commands, allocator, NULL));
}
