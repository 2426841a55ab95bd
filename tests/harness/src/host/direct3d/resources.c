// Creates a job's buffers and textures, fills them, and reads them back.
//
// A texture's bytes are each mip level in turn, and in a level each layer, with no padding.

#include "job.h"

#include <string.h>

enum { ROW_OF_CONSTANTS = D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT };

static Resource *resources;
static uint32_t resource_count;

static ID3D12Resource *create(const D3D12_RESOURCE_DESC *description, D3D12_HEAP_TYPE type,
                              D3D12_RESOURCE_STATES state) {
    const D3D12_HEAP_PROPERTIES heap = {.Type = type};
    ID3D12Resource *object = NULL;
    CHECK(ID3D12Device_CreateCommittedResource(device, &heap, D3D12_HEAP_FLAG_NONE, description, state, NULL,
                                               &IID_ID3D12Resource, (void **)&object));
    release_later(object);
    return object;
}

// Any buffer can be viewed as constants.
static D3D12_RESOURCE_DESC describe_buffer(size_t size) {
    return (D3D12_RESOURCE_DESC){
        .Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
        .Width = (size / ROW_OF_CONSTANTS + 1) * ROW_OF_CONSTANTS,
        .Height = 1,
        .DepthOrArraySize = 1,
        .MipLevels = 1,
        .SampleDesc.Count = 1,
        .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
    };
}

static char *map(ID3D12Resource *buffer) {
    void *bytes = NULL;
    CHECK(ID3D12Resource_Map(buffer, 0, NULL, &bytes));
    return bytes;
}

static ID3D12Resource *create_upload(Span bytes, size_t size) {
    const D3D12_RESOURCE_DESC description = describe_buffer(size);
    ID3D12Resource *buffer = create(&description, D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ);
    char *mapped = memset(map(buffer), 0, description.Width);
    if (bytes.size) memcpy(mapped, bytes.data, bytes.size);
    ID3D12Resource_Unmap(buffer, 0, NULL);
    return buffer;
}

static ID3D12Resource *create_readback(size_t size) {
    const D3D12_RESOURCE_DESC description = describe_buffer(size);
    return create(&description, D3D12_HEAP_TYPE_READBACK, D3D12_RESOURCE_STATE_COPY_DEST);
}

D3D12_GPU_VIRTUAL_ADDRESS upload(Span bytes) {
    return ID3D12Resource_GetGPUVirtualAddress(create_upload(bytes, bytes.size));
}

static void enter(Resource *resource, D3D12_RESOURCE_STATES state) {
    if (resource->state == state) return;
    const D3D12_RESOURCE_BARRIER barrier = {
        .Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
        .Transition = {resource->object, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, resource->state, state},
    };
    ID3D12GraphicsCommandList_ResourceBarrier(commands, 1, &barrier);
    resource->state = state;
}

// States for reading add up. One for writing stands alone, also where a test binds a resource in both ways.
Resource *take_resource(D3D12_RESOURCE_STATES state) {
    const unsigned writing =
        D3D12_RESOURCE_STATE_UNORDERED_ACCESS | D3D12_RESOURCE_STATE_RENDER_TARGET | D3D12_RESOURCE_STATE_DEPTH_WRITE;
    uint32_t index = take_word();
    if (index >= resource_count || !resources[index].object) fail("the job names no buffer or texture");
    Resource *resource = &resources[index];
    if (!(resource->state & writing)) enter(resource, state & writing ? state : resource->state | state);
    return resource;
}

void end_uses(void) {
    for (uint32_t i = 0; i < resource_count; ++i) enter(&resources[i], D3D12_RESOURCE_STATE_COMMON);
    submit();
}

static UINT layers_of(const Resource *texture) {
    bool is_volume = texture->description.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D;
    return is_volume ? 1 : texture->description.DepthOrArraySize;
}

// One layer of one mip level, and how it lies in a buffer of its own.
typedef struct {
    D3D12_TEXTURE_COPY_LOCATION in_texture;
    D3D12_TEXTURE_COPY_LOCATION in_buffer;
    size_t rows, row_size, pitch;
} Image;

// `number` counts in the order of a texture's bytes.
static Image image_of(const Resource *texture, UINT number) {
    const UINT layers = layers_of(texture);
    const UINT plane = texture->format == DXGI_FORMAT_D32_FLOAT_S8X24_UINT ? 1 : 0;
    const UINT index = (number / layers) + ((number % layers + plane * layers) * texture->description.MipLevels);
    Image image = {
        .in_texture = {texture->object, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX, .SubresourceIndex = index},
        .in_buffer.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
    };
    D3D12_PLACED_SUBRESOURCE_FOOTPRINT *placed = &image.in_buffer.PlacedFootprint;
    UINT rows = 0;
    UINT64 row_size = 0;
    ID3D12Device_GetCopyableFootprints(device, &texture->description, index, 1, 0, placed, &rows, &row_size, NULL);
    image.rows = (size_t)rows * placed->Footprint.Depth;
    image.row_size = row_size;
    image.pitch = placed->Footprint.RowPitch;
    return image;
}

static void fill_texture(Resource *texture, Span texels) {
    const char *next = texels.data;
    enter(texture, D3D12_RESOURCE_STATE_COPY_DEST);
    for (UINT number = 0; number < layers_of(texture) * texture->description.MipLevels; ++number) {
        Image image = image_of(texture, number);
        if (image.rows * image.row_size > texels.size) fail("the device wants more bytes for a texture");
        texels.size -= image.rows * image.row_size;
        image.in_buffer.pResource = create_upload((Span){0}, image.rows * image.pitch);
        char *mapped = map(image.in_buffer.pResource);
        for (size_t row = 0; row < image.rows; ++row, next += image.row_size) {
            memcpy(mapped + (row * image.pitch), next, image.row_size);
        }
        ID3D12Resource_Unmap(image.in_buffer.pResource, 0, NULL);
        ID3D12GraphicsCommandList_CopyTextureRegion(commands, &image.in_texture, 0, 0, 0, &image.in_buffer, NULL);
    }
}

static bool is_depth(const Resource *texture) {
    return texture->description.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
}

static void clear_texture(Resource *texture) {
    if (is_depth(texture)) {
        bool has_stencil = texture->format != DXGI_FORMAT_D32_FLOAT;
        D3D12_CLEAR_FLAGS planes = has_stencil ? D3D12_CLEAR_FLAG_STENCIL : D3D12_CLEAR_FLAG_DEPTH;
        enter(texture, D3D12_RESOURCE_STATE_DEPTH_WRITE);
        ID3D12GraphicsCommandList_ClearDepthStencilView(commands, depth_view(texture), planes, 0, 0, 0, NULL);
    } else {
        const float zeros[4] = {0};
        enter(texture, D3D12_RESOURCE_STATE_RENDER_TARGET);
        ID3D12GraphicsCommandList_ClearRenderTargetView(commands, target_view(texture), zeros, 0, NULL);
    }
}

static void create_texture(Resource *texture, D3D12_RESOURCE_DIMENSION dimension) {
    D3D12_RESOURCE_DESC *description = &texture->description;
    description->Dimension = dimension;
    description->Width = take_word();
    description->Height = take_word();
    description->DepthOrArraySize = take_word();
    description->MipLevels = take_word();
    description->SampleDesc.Count = take_word();
    description->Format = texture->format = take_word();
    description->Flags = take_word();
    if (texture->format == DXGI_FORMAT_D32_FLOAT) description->Format = DXGI_FORMAT_R32_TYPELESS;
    if (texture->format == DXGI_FORMAT_D32_FLOAT_S8X24_UINT) description->Format = DXGI_FORMAT_R32G8X24_TYPELESS;
    texture->object = create(description, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COMMON);

    Span texels = take_blob();
    texture->size = texels.size;
    if (description->SampleDesc.Count > 1) {
        clear_texture(texture);
    } else {
        fill_texture(texture, texels);
    }
}

static void create_buffer(Resource *buffer) {
    Span bytes = take_blob();
    buffer->size = bytes.size;
    buffer->description = describe_buffer(bytes.size);
    buffer->description.Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
    buffer->object = create(&buffer->description, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COMMON);
    enter(buffer, D3D12_RESOURCE_STATE_COPY_DEST);
    ID3D12GraphicsCommandList_CopyResource(commands, buffer->object, create_upload(bytes, bytes.size));
}

void create_resources(void) {
    resource_count = take_word();
    resources = allocate(resource_count, sizeof *resources);
    for (uint32_t i = 0; i < resource_count; ++i) {
        D3D12_RESOURCE_DIMENSION dimension = take_word();
        if (dimension == D3D12_RESOURCE_DIMENSION_BUFFER) {
            create_buffer(&resources[i]);
        } else if (dimension != D3D12_RESOURCE_DIMENSION_UNKNOWN) {
            create_texture(&resources[i], dimension);
        }
    }
    end_uses();
}

static Resource resolved(Resource *texture) {
    Resource result = {.description = texture->description, .format = texture->format};
    result.description.SampleDesc.Count = 1;
    result.state = D3D12_RESOURCE_STATE_RESOLVE_DEST;
    result.object = create(&result.description, D3D12_HEAP_TYPE_DEFAULT, result.state);
    enter(texture, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
    for (UINT layer = 0; layer < layers_of(texture); ++layer) {
        ID3D12GraphicsCommandList_ResolveSubresource(commands, result.object, layer, texture->object, layer,
                                                     texture->format);
    }
    return result;
}

static void read_texture(Resource *texture) {
    enter(texture, D3D12_RESOURCE_STATE_COPY_SOURCE);
    for (UINT number = 0; number < layers_of(texture) * texture->description.MipLevels; ++number) {
        Image image = image_of(texture, number);
        image.in_buffer.pResource = create_readback(image.rows * image.pitch);
        ID3D12GraphicsCommandList_CopyTextureRegion(commands, &image.in_buffer, 0, 0, 0, &image.in_texture, NULL);
        submit();
        const char *mapped = map(image.in_buffer.pResource);
        for (size_t row = 0; row < image.rows; ++row) {
            memcpy(give(image.row_size), mapped + (row * image.pitch), image.row_size);
        }
    }
}

static void read_buffer(Resource *buffer) {
    ID3D12Resource *copy = create_readback(buffer->size);
    enter(buffer, D3D12_RESOURCE_STATE_COPY_SOURCE);
    ID3D12GraphicsCommandList_CopyResource(commands, copy, buffer->object);
    submit();
    memcpy(give(buffer->size), map(copy), buffer->size);
}

// Multisampled colour is resolved first. Multisampled depth cannot be, and reads as zeros.
void read_back_resources(void) {
    for (uint32_t i = 0; i < resource_count; ++i) {
        Resource *resource = &resources[i];
        if (!resource->object) continue;
        if (resource->description.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER) {
            read_buffer(resource);
        } else if (resource->description.SampleDesc.Count == 1) {
            read_texture(resource);
        } else if (is_depth(resource)) {
            memset(give(resource->size), 0, resource->size);
        } else {
            Resource single = resolved(resource);
            read_texture(&single);
        }
    }
}
