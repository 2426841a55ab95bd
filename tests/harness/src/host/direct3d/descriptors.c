// Writes the descriptors of a pass, and the views of its targets.

#include "job.h"

#include <float.h>

// DXIL's kinds of resource, which the job gives for each view.
enum {
    KIND_1D = 1,
    KIND_2D,
    KIND_2D_MULTISAMPLED,
    KIND_3D,
    KIND_CUBE,
    KIND_1D_ARRAY,
    KIND_2D_ARRAY,
    KIND_2D_MULTISAMPLED_ARRAY,
    KIND_CUBE_ARRAY,
    KIND_TYPED_BUFFER,
    KIND_RAW_BUFFER,
    KIND_STRUCTURED_BUFFER,
};

typedef struct {
    uint32_t kind;
    DXGI_FORMAT format;
    // Of a buffer: the bytes of a structure or 0, and the number of elements.
    UINT stride, elements;
} View;

static ID3D12DescriptorHeap *create_heap(D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count, bool for_shaders) {
    const D3D12_DESCRIPTOR_HEAP_DESC description = {
        .Type = type,
        .NumDescriptors = count ? count : 1,
        .Flags = for_shaders ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE : D3D12_DESCRIPTOR_HEAP_FLAG_NONE,
    };
    ID3D12DescriptorHeap *heap = NULL;
    CHECK(ID3D12Device_CreateDescriptorHeap(device, &description, &IID_ID3D12DescriptorHeap, (void **)&heap));
    release_later(heap);
    return heap;
}

static size_t offset_of(ID3D12DescriptorHeap *heap, uint32_t index) {
    D3D12_DESCRIPTOR_HEAP_TYPE type = ID3D12DescriptorHeap_GetDesc(heap).Type;
    return (size_t)index * ID3D12Device_GetDescriptorHandleIncrementSize(device, type);
}

static D3D12_CPU_DESCRIPTOR_HANDLE descriptor_at(ID3D12DescriptorHeap *heap, uint32_t index) {
    D3D12_CPU_DESCRIPTOR_HANDLE handle = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap);
    handle.ptr += offset_of(heap, index);
    return handle;
}

D3D12_GPU_DESCRIPTOR_HANDLE table_at(ID3D12DescriptorHeap *heap, uint32_t index) {
    D3D12_GPU_DESCRIPTOR_HANDLE handle = ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heap);
    handle.ptr += offset_of(heap, index);
    return handle;
}

static void write_srv(View view, D3D12_CPU_DESCRIPTOR_HANDLE place) {
    const Resource *resource =
        take_resource(D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
    const UINT mips = resource->description.MipLevels;
    const UINT layers = resource->description.DepthOrArraySize;
    D3D12_SHADER_RESOURCE_VIEW_DESC srv = {
        .Format = view.format == DXGI_FORMAT_D32_FLOAT ? DXGI_FORMAT_R32_FLOAT : view.format,
        .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
    };
    switch (view.kind) {
    case KIND_1D:
        srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE1D;
        srv.Texture1D.MipLevels = mips;
        break;
    case KIND_2D:
        srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D;
        srv.Texture2D.MipLevels = mips;
        break;
    case KIND_2D_MULTISAMPLED: srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DMS; break;
    case KIND_3D:
        srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE3D;
        srv.Texture3D.MipLevels = mips;
        break;
    case KIND_CUBE:
        srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURECUBE;
        srv.TextureCube.MipLevels = mips;
        break;
    case KIND_1D_ARRAY:
        srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE1DARRAY;
        srv.Texture1DArray = (D3D12_TEX1D_ARRAY_SRV){.MipLevels = mips, .ArraySize = layers};
        break;
    case KIND_2D_ARRAY:
        srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DARRAY;
        srv.Texture2DArray = (D3D12_TEX2D_ARRAY_SRV){.MipLevels = mips, .ArraySize = layers};
        break;
    case KIND_2D_MULTISAMPLED_ARRAY:
        srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DMSARRAY;
        srv.Texture2DMSArray.ArraySize = layers;
        break;
    case KIND_CUBE_ARRAY:
        srv.ViewDimension = D3D12_SRV_DIMENSION_TEXTURECUBEARRAY;
        srv.TextureCubeArray = (D3D12_TEXCUBE_ARRAY_SRV){.MipLevels = mips, .NumCubes = layers / 6};
        break;
    default:
        srv.ViewDimension = D3D12_SRV_DIMENSION_BUFFER;
        srv.Buffer = (D3D12_BUFFER_SRV){.NumElements = view.elements, .StructureByteStride = view.stride};
        if (view.kind == KIND_RAW_BUFFER) srv.Buffer.Flags = D3D12_BUFFER_SRV_FLAG_RAW;
    }
    ID3D12Device_CreateShaderResourceView(device, resource->object, &srv, place);
}

static void write_uav(View view, D3D12_CPU_DESCRIPTOR_HANDLE place) {
    const Resource *resource = take_resource(D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
    const UINT layers = resource->description.DepthOrArraySize;
    D3D12_UNORDERED_ACCESS_VIEW_DESC uav = {.Format = view.format};
    switch (view.kind) {
    case KIND_1D: uav.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE1D; break;
    case KIND_2D: uav.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2D; break;
    case KIND_3D:
        uav.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE3D;
        uav.Texture3D.WSize = layers;
        break;
    case KIND_1D_ARRAY:
        uav.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE1DARRAY;
        uav.Texture1DArray.ArraySize = layers;
        break;
    case KIND_2D_ARRAY:
        uav.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2DARRAY;
        uav.Texture2DArray.ArraySize = layers;
        break;
    default:
        uav.ViewDimension = D3D12_UAV_DIMENSION_BUFFER;
        uav.Buffer = (D3D12_BUFFER_UAV){.NumElements = view.elements, .StructureByteStride = view.stride};
        if (view.kind == KIND_RAW_BUFFER) uav.Buffer.Flags = D3D12_BUFFER_UAV_FLAG_RAW;
    }
    ID3D12Device_CreateUnorderedAccessView(device, resource->object, NULL, &uav, place);
}

static void write_cbv(D3D12_CPU_DESCRIPTOR_HANDLE place) {
    const UINT64 most = (UINT64)D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT * 16;
    const Resource *buffer = take_resource(D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER);
    const D3D12_CONSTANT_BUFFER_VIEW_DESC cbv = {
        ID3D12Resource_GetGPUVirtualAddress(buffer->object),
        (UINT)(buffer->description.Width < most ? buffer->description.Width : most),
    };
    ID3D12Device_CreateConstantBufferView(device, &cbv, place);
}

static void write_view(D3D12_CPU_DESCRIPTOR_HANDLE place) {
    D3D12_DESCRIPTOR_RANGE_TYPE type = take_word();
    View view;
    view.kind = take_word();
    view.format = take_word();
    view.stride = take_word();
    view.elements = take_word();
    switch (type) {
    case D3D12_DESCRIPTOR_RANGE_TYPE_SRV: write_srv(view, place); break;
    case D3D12_DESCRIPTOR_RANGE_TYPE_UAV: write_uav(view, place); break;
    default: write_cbv(place);
    }
}

static void write_sampler(D3D12_CPU_DESCRIPTOR_HANDLE place) {
    D3D12_SAMPLER_DESC sampler = {.MaxAnisotropy = 1, .MaxLOD = FLT_MAX};
    sampler.Filter = take_word();
    sampler.AddressU = sampler.AddressV = sampler.AddressW = take_word();
    sampler.ComparisonFunc = take_word();
    ID3D12Device_CreateSampler(device, &sampler, place);
}

static ID3D12DescriptorHeap *fill_heap(D3D12_DESCRIPTOR_HEAP_TYPE type, void (*write)(D3D12_CPU_DESCRIPTOR_HANDLE)) {
    uint32_t count = take_word();
    ID3D12DescriptorHeap *heap = create_heap(type, count, true);
    for (uint32_t i = 0; i < count; ++i) write(descriptor_at(heap, i));
    return heap;
}

Heaps create_heaps(void) {
    ID3D12DescriptorHeap *views = fill_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, write_view);
    return (Heaps){views, fill_heap(D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, write_sampler)};
}

// The default view has all layers of the first mip level.
D3D12_CPU_DESCRIPTOR_HANDLE target_view(const Resource *texture) {
    D3D12_CPU_DESCRIPTOR_HANDLE place = descriptor_at(create_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, false), 0);
    ID3D12Device_CreateRenderTargetView(device, texture->object, NULL, place);
    return place;
}

D3D12_CPU_DESCRIPTOR_HANDLE depth_view(const Resource *texture) {
    D3D12_DEPTH_STENCIL_VIEW_DESC dsv = {.Format = texture->format};
    if (texture->description.SampleDesc.Count > 1) {
        dsv.ViewDimension = D3D12_DSV_DIMENSION_TEXTURE2DMSARRAY;
        dsv.Texture2DMSArray.ArraySize = texture->description.DepthOrArraySize;
    } else {
        dsv.ViewDimension = D3D12_DSV_DIMENSION_TEXTURE2DARRAY;
        dsv.Texture2DArray.ArraySize = texture->description.DepthOrArraySize;
    }
    D3D12_CPU_DESCRIPTOR_HANDLE place = descriptor_at(create_heap(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1, false), 0);
    ID3D12Device_CreateDepthStencilView(device, texture->object, &dsv, place);
    return place;
}
