// Makes the root signature and the pipeline state of a pass, and dispatches or draws.

#include "job.h"

enum { PASS_DISPATCH, PASS_DRAW };
enum { ARGUMENT_VIEWS, ARGUMENT_SAMPLERS, ARGUMENT_CONSTANTS, ARGUMENT_CONSTANT_BUFFER };
enum { BLEND_REPLACE, BLEND_ADD, BLEND_DUAL_SOURCE };
enum { MOST_VIEWPORTS = D3D12_VIEWPORT_AND_SCISSORRECT_OBJECT_COUNT_PER_PIPELINE };

// Direct3D has each call on the root twice.
#define SET_ROOT(draws, what, ...)                                                    \
    ((draws) ? ID3D12GraphicsCommandList_SetGraphicsRoot##what(commands, __VA_ARGS__) \
             : ID3D12GraphicsCommandList_SetComputeRoot##what(commands, __VA_ARGS__))

static uint32_t take_count(uint32_t most) {
    uint32_t count = take_word();
    if (count > most) fail("the draw has more targets, attributes or viewports than Direct3D takes");
    return count;
}

static D3D12_SHADER_BYTECODE take_shader(void) {
    Span container = take_blob();
    return (D3D12_SHADER_BYTECODE){container.size ? container.data : NULL, container.size};
}

static ID3D12RootSignature *bind_root(bool draws) {
    Heaps heaps = create_heaps();
    ID3D12DescriptorHeap *both[] = {heaps.views, heaps.samplers};
    ID3D12GraphicsCommandList_SetDescriptorHeaps(commands, 2, both);

    Span container = take_blob();
    ID3D12RootSignature *signature = NULL;
    CHECK(ID3D12Device_CreateRootSignature(device, 0, container.data, container.size, &IID_ID3D12RootSignature,
                                           (void **)&signature));
    release_later(signature);
    SET_ROOT(draws, Signature, signature);

    for (uint32_t i = 0, count = take_word(); i < count; ++i) {
        uint32_t kind = take_word();
        if (kind == ARGUMENT_CONSTANTS) {
            Span words = take_blob();
            SET_ROOT(draws, 32BitConstants, i, (UINT)words.size / 4, words.data, 0);
        } else if (kind == ARGUMENT_CONSTANT_BUFFER) {
            D3D12_GPU_VIRTUAL_ADDRESS address = upload(take_blob());
            SET_ROOT(draws, ConstantBufferView, i, address);
        } else {
            ID3D12DescriptorHeap *heap = kind == ARGUMENT_VIEWS ? heaps.views : heaps.samplers;
            D3D12_GPU_DESCRIPTOR_HANDLE table = table_at(heap, take_word());
            SET_ROOT(draws, DescriptorTable, i, table);
        }
    }
    return signature;
}

static void dispatch(ID3D12RootSignature *signature) {
    const D3D12_COMPUTE_PIPELINE_STATE_DESC description = {.pRootSignature = signature, .CS = take_shader()};
    ID3D12PipelineState *state = NULL;
    CHECK(ID3D12Device_CreateComputePipelineState(device, &description, &IID_ID3D12PipelineState, (void **)&state));
    release_later(state);
    ID3D12GraphicsCommandList_SetPipelineState(commands, state);
    UINT x = take_word();
    UINT y = take_word();
    ID3D12GraphicsCommandList_Dispatch(commands, x, y, take_word());
}

// Each attribute has a buffer of its own.
static D3D12_INPUT_LAYOUT_DESC bind_attributes(void) {
    uint32_t count = take_count(D3D12_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT);
    D3D12_INPUT_ELEMENT_DESC *elements = allocate(count, sizeof *elements);
    for (uint32_t slot = 0; slot < count; ++slot) {
        D3D12_INPUT_ELEMENT_DESC *element = &elements[slot];
        element->SemanticName = take_blob().data;
        element->SemanticIndex = take_word();
        element->Format = take_word();
        element->InputSlot = slot;
        element->InputSlotClass = take_word();
        element->InstanceDataStepRate = element->InputSlotClass == D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA;
        UINT stride = take_word();
        Span bytes = take_blob();
        const D3D12_VERTEX_BUFFER_VIEW view = {upload(bytes), (UINT)bytes.size, stride};
        ID3D12GraphicsCommandList_IASetVertexBuffers(commands, slot, 1, &view);
    }
    return (D3D12_INPUT_LAYOUT_DESC){count ? elements : NULL, count};
}

static D3D12_RENDER_TARGET_BLEND_DESC take_blend(void) {
    uint32_t blend = take_word();
    return (D3D12_RENDER_TARGET_BLEND_DESC){
        .BlendEnable = blend != BLEND_REPLACE,
        .SrcBlend = D3D12_BLEND_ONE,
        .DestBlend = blend == BLEND_DUAL_SOURCE ? D3D12_BLEND_SRC1_COLOR : D3D12_BLEND_ONE,
        .BlendOp = D3D12_BLEND_OP_ADD,
        .SrcBlendAlpha = D3D12_BLEND_ONE,
        .DestBlendAlpha = blend == BLEND_DUAL_SOURCE ? D3D12_BLEND_SRC1_ALPHA : D3D12_BLEND_ONE,
        .BlendOpAlpha = D3D12_BLEND_OP_ADD,
        .LogicOp = D3D12_LOGIC_OP_NOOP,
        .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
    };
}

// A stencil texture takes each fragment's reference.
static D3D12_DEPTH_STENCIL_DESC describe_depth(DXGI_FORMAT format, D3D12_COMPARISON_FUNC test) {
    const D3D12_DEPTH_STENCILOP_DESC replace = {D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_REPLACE,
                                                D3D12_COMPARISON_FUNC_ALWAYS};
    return (D3D12_DEPTH_STENCIL_DESC){
        .DepthEnable = format == DXGI_FORMAT_D32_FLOAT,
        .DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL,
        .DepthFunc = test,
        .StencilEnable = format != DXGI_FORMAT_D32_FLOAT,
        .StencilWriteMask = D3D12_DEFAULT_STENCIL_WRITE_MASK,
        .FrontFace = replace,
        .BackFace = replace,
    };
}

static void bind_targets(D3D12_GRAPHICS_PIPELINE_STATE_DESC *description) {
    D3D12_CPU_DESCRIPTOR_HANDLE targets[D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT] = {0};
    D3D12_CPU_DESCRIPTOR_HANDLE depth = {0};
    description->SampleDesc.Count = take_word();
    description->BlendState.RenderTarget[0] = take_blend();
    description->NumRenderTargets = take_count(D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT);
    for (UINT i = 0; i < description->NumRenderTargets; ++i) {
        const Resource *texture = take_resource(D3D12_RESOURCE_STATE_RENDER_TARGET);
        description->RTVFormats[i] = texture->format;
        targets[i] = target_view(texture);
    }
    bool has_depth = take_word();
    if (has_depth) {
        const Resource *texture = take_resource(D3D12_RESOURCE_STATE_DEPTH_WRITE);
        description->DSVFormat = texture->format;
        description->DepthStencilState = describe_depth(texture->format, take_word());
        depth = depth_view(texture);
    }
    ID3D12GraphicsCommandList_OMSetRenderTargets(commands, description->NumRenderTargets, targets, FALSE,
                                                 has_depth ? &depth : NULL);
    ID3D12GraphicsCommandList_OMSetStencilRef(commands, 1);
}

// The viewports stand side by side. They are upside down, so that y points down as it does for the SPIR-V.
static void set_viewports(void) {
    D3D12_VIEWPORT viewports[MOST_VIEWPORTS] = {0};
    D3D12_RECT scissors[MOST_VIEWPORTS] = {0};
    uint32_t count = take_count(MOST_VIEWPORTS);
    uint32_t width = take_word();
    uint32_t height = take_word();
    for (uint32_t i = 0; i < count; ++i) {
        uint32_t column = width / count;
        viewports[i] = (D3D12_VIEWPORT){(float)(i * column), (float)height, (float)column, -(float)height, 0, 1};
        scissors[i] = (D3D12_RECT){0, 0, (LONG)width, (LONG)height};
    }
    ID3D12GraphicsCommandList_RSSetViewports(commands, count, viewports);
    ID3D12GraphicsCommandList_RSSetScissorRects(commands, count, scissors);
}

static void set_graphics_pipeline(ID3D12RootSignature *signature) {
    D3D12_GRAPHICS_PIPELINE_STATE_DESC description = {
        .pRootSignature = signature,
        .SampleMask = UINT32_MAX,
        .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID, .DepthClipEnable = TRUE},
    };
    description.VS = take_shader();
    description.HS = take_shader();
    description.DS = take_shader();
    description.GS = take_shader();
    description.PS = take_shader();
    description.PrimitiveTopologyType = take_word();
    description.RasterizerState.CullMode = take_word();
    description.RasterizerState.FrontCounterClockwise = take_word() != 0;
    description.InputLayout = bind_attributes();
    bind_targets(&description);
    ID3D12PipelineState *state = NULL;
    CHECK(ID3D12Device_CreateGraphicsPipelineState(device, &description, &IID_ID3D12PipelineState, (void **)&state));
    release_later(state);
    ID3D12GraphicsCommandList_SetPipelineState(commands, state);
}

static void draw(ID3D12RootSignature *signature) {
    set_graphics_pipeline(signature);
    set_viewports();
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(commands, take_word());
    UINT count = take_word();
    UINT instances = take_word();
    UINT first_vertex = take_word();
    UINT first_instance = take_word();
    Span indices = take_blob();
    if (indices.size) {
        const D3D12_INDEX_BUFFER_VIEW view = {upload(indices), (UINT)indices.size, DXGI_FORMAT_R32_UINT};
        ID3D12GraphicsCommandList_IASetIndexBuffer(commands, &view);
        ID3D12GraphicsCommandList_DrawIndexedInstanced(commands, count, instances, 0, (INT)first_vertex,
                                                       first_instance);
    } else {
        ID3D12GraphicsCommandList_DrawInstanced(commands, count, instances, first_vertex, first_instance);
    }
}

void run_pass(void) {
    bool draws = take_word() == PASS_DRAW;
    ID3D12RootSignature *signature = bind_root(draws);
    if (draws) {
        draw(signature);
    } else {
        dispatch(signature);
    }
    end_uses();
}
