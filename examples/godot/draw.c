// Godot's path from SPIR-V to a picture. It compiles two linked stages once, prints their registers, and makes a root
// signature of its own. Then it draws into two viewports, with the shaders' own constants and with patched ones.
//
//     draw VERTEX.spv FRAGMENT.spv BEFORE.png AFTER.png

#include "../direct3d/host.h"
#include "shader.h"

enum { MOST_RANGES = 64 };
// Views and samplers lie in heaps of their own, so a set has up to two tables.
enum { VIEWS, SAMPLERS };

// What sprite.vert and sprite.frag read. In Vulkan's coordinates, y points down.
static const float CORNERS[4][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
static const float ORIGIN[2] = {-0.75F, -0.75F};
static const float TINTS[2][4] = {{1, 1, 1, 1}, {0.5F, 0.5F, 0.5F, 1}};
static const uint32_t TEXELS[2][D3D12_TEXTURE_DATA_PITCH_ALIGNMENT / 4] = {{0xff0000ff, 0xff00ff00},
                                                                           {0xffff0000, 0xff00ffff}};
static const float BRIGHTNESS = 0.8F;
// A size of 1.5, as a float's bits, and the feature that swaps red and blue.
static const dxilc_specialization PATCHES[] = {{0, 0x3fc00000}, {1, 1U << 30}};

// The root signature. The descriptor of the shader's range N is number N of its heap.
typedef struct Layout {
    D3D12_ROOT_PARAMETER1 parameters[MOST_RANGES];
    D3D12_DESCRIPTOR_RANGE1 ranges[MOST_RANGES];
    UINT parameter_count, range_count;
    ID3D12RootSignature *signature;
    ID3D12DescriptorHeap *heaps[2];
} Layout;

static int heap_of(const Range *range) { return range->register_class == DXILC_CLASS_SAMPLER ? SAMPLERS : VIEWS; }

static D3D12_SHADER_VISIBILITY visibility(uint32_t stages) {
    if (stages == 1U << DXILC_STAGE_VERTEX) return D3D12_SHADER_VISIBILITY_VERTEX;
    return stages == 1U << DXILC_STAGE_FRAGMENT ? D3D12_SHADER_VISIBILITY_PIXEL : D3D12_SHADER_VISIBILITY_ALL;
}

static void add_table(Layout *layout, const Shader *shader, uint32_t set, int heap) {
    static const D3D12_DESCRIPTOR_RANGE_TYPE TYPES[] = {[DXILC_CLASS_SRV] = D3D12_DESCRIPTOR_RANGE_TYPE_SRV,
                                                        [DXILC_CLASS_UAV] = D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
                                                        [DXILC_CLASS_CBV] = D3D12_DESCRIPTOR_RANGE_TYPE_CBV,
                                                        [DXILC_CLASS_SAMPLER] = D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER};
    const UINT start = layout->range_count;
    uint32_t stages = 0;
    for (UINT index = 0; index < shader->range_count; index++) {
        const Range *range = &shader->ranges[index];
        if (range->first / REGISTERS_PER_SET != set || heap_of(range) != heap) continue;
        if (range->count != 1) fail("the shader", "has an array, and this example fills none");
        stages |= range->stages;
        layout->ranges[layout->range_count++] = (D3D12_DESCRIPTOR_RANGE1){
            TYPES[range->register_class], range->count, range->first, .OffsetInDescriptorsFromTableStart = index};
    }
    if (stages == 0) return;
    layout->parameters[layout->parameter_count++] =
        (D3D12_ROOT_PARAMETER1){D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                                .DescriptorTable = {layout->range_count - start, layout->ranges + start},
                                .ShaderVisibility = visibility(stages)};
}

// Root constants come first, then each set's table of views, and then each set's table of samplers.
static void create_root_signature(Layout *layout, const Shader *shader) {
    if (shader->range_count > MOST_RANGES) fail("the shader", "has too many resources");
    for (const Range *range = shader->ranges; range < shader->ranges + shader->range_count; range++) {
        if (range->first < PUSH_CONSTANT_REGISTER) continue;
        layout->parameters[layout->parameter_count++] = (D3D12_ROOT_PARAMETER1){
            D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {range->first, 0, range->bytes / 4},
            .ShaderVisibility = visibility(range->stages)};
    }
    for (int heap = VIEWS; heap <= SAMPLERS; heap++) {
        for (uint32_t set = 0; set < MOST_SETS; set++) add_table(layout, shader, set, heap);
    }
    const D3D12_VERSIONED_ROOT_SIGNATURE_DESC description = {
        D3D_ROOT_SIGNATURE_VERSION_1_1,
        .Desc_1_1 = {layout->parameter_count, layout->parameters,
                     .Flags = D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT}};
    ID3DBlob *blob = NULL;
    CHECK(D3D12SerializeVersionedRootSignature(&description, &blob, NULL));
    CHECK(ID3D12Device_CreateRootSignature(device, 0, ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob),
                                           &IID_ID3D12RootSignature, (void **)&layout->signature));
}

static ID3D12Resource *create_picture(void) {
    const D3D12_RESOURCE_DESC description = {D3D12_RESOURCE_DIMENSION_TEXTURE2D, .Width = 2, .Height = 2, .Format = FORMAT};
    ID3D12Resource *picture = create_resource(description, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COPY_DEST);
    const D3D12_TEXTURE_COPY_LOCATION from = {upload(TEXELS, sizeof TEXELS), D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                                              .PlacedFootprint.Footprint = {FORMAT, 2, 2, 1, sizeof *TEXELS}};
    const D3D12_TEXTURE_COPY_LOCATION to = {picture, .Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
    const D3D12_RESOURCE_BARRIER barrier = {
        .Transition = {picture, 0, D3D12_RESOURCE_STATE_COPY_DEST, D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE}};
    ID3D12GraphicsCommandList *commands = begin_commands();
    ID3D12GraphicsCommandList_CopyTextureRegion(commands, &to, 0, 0, 0, &from, NULL);
    ID3D12GraphicsCommandList_ResourceBarrier(commands, 1, &barrier);
    run_and_wait(commands);
    return picture;
}

#define AT(set, binding) (((set) * REGISTERS_PER_SET) + ((binding) * REGISTERS_PER_BINDING))

static void write_descriptor(uint32_t first_register, D3D12_CPU_DESCRIPTOR_HANDLE place) {
    const D3D12_TEXTURE_ADDRESS_MODE clamp = D3D12_TEXTURE_ADDRESS_MODE_CLAMP;
    // A storage buffer is always a raw view.
    const D3D12_SHADER_RESOURCE_VIEW_DESC tints = {
        DXGI_FORMAT_R32_TYPELESS, D3D12_SRV_DIMENSION_BUFFER, D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
        .Buffer = {.NumElements = sizeof TINTS / 4, .Flags = D3D12_BUFFER_SRV_FLAG_RAW}};
    switch (first_register) {
    case AT(0, 0): {
        const D3D12_CONSTANT_BUFFER_VIEW_DESC view = {ID3D12Resource_GetGPUVirtualAddress(upload(ORIGIN, sizeof ORIGIN)), 256};
        ID3D12Device_CreateConstantBufferView(device, &view, place);
        break;
    }
    case AT(0, 1):
        ID3D12Device_CreateSampler(device, &(D3D12_SAMPLER_DESC){.AddressU = clamp, clamp, clamp}, place);
        break;
    case AT(1, 0):
        ID3D12Device_CreateShaderResourceView(device, create_picture(), NULL, place);
        break;
    case AT(1, 2):
        ID3D12Device_CreateShaderResourceView(device, upload(TINTS, sizeof TINTS), &tints, place);
        break;
    case PUSH_CONSTANT_REGISTER:
        break;
    default:
        fail("the shader", "uses a register that this example does not fill");
    }
}

static void fill_heaps(Layout *layout, const Shader *shader) {
    for (int heap = VIEWS; heap <= SAMPLERS; heap++) {
        const D3D12_DESCRIPTOR_HEAP_DESC description = {
            heap == VIEWS ? D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV : D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, MOST_RANGES,
            .Flags = D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
        CHECK(ID3D12Device_CreateDescriptorHeap(device, &description, &IID_ID3D12DescriptorHeap, (void **)&layout->heaps[heap]));
        D3D12_CPU_DESCRIPTOR_HANDLE place = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(layout->heaps[heap]);
        for (size_t index = 0; index < shader->range_count; index++) {
            if (heap_of(&shader->ranges[index]) == heap) write_descriptor(shader->ranges[index].first, place);
            place.ptr += ID3D12Device_GetDescriptorHandleIncrementSize(device, description.Type);
        }
    }
}

// Nothing is compiled here: each stage's container is copied, patched and signed again.
static ID3D12PipelineState *create_pipeline(const Layout *layout, const Shader *shader, size_t patch_count) {
    void *containers[2];
    size_t sizes[2];
    for (int stage = 0; stage < 2; stage++) {
        dxilc_blob *error = NULL;
        if (specialize(&shader->stages[stage], PATCHES, patch_count, &containers[stage], &sizes[stage], &error)) {
            fail("patching", dxilc_blob_data(error, NULL));
        }
    }
    dxilc_element corner = {.size = sizeof corner};
    if (dxilc_shader_get_element(shader->stages[0].compiled, 0, DXILC_SIGNATURE_INPUT, 0, &corner, NULL)) {
        fail("the vertex shader", "has no input");
    }
    const D3D12_INPUT_ELEMENT_DESC input = {corner.semantic, corner.semantic_index, .Format = DXGI_FORMAT_R32G32_FLOAT};
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC description = {
        .pRootSignature = layout->signature,
        .VS = {containers[0], sizes[0]},
        .PS = {containers[1], sizes[1]},
        .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
        .SampleMask = UINT32_MAX,
        .RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE, .DepthClipEnable = TRUE},
        .InputLayout = {&input, 1},
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = 1,
        .RTVFormats = {FORMAT},
        .SampleDesc.Count = 1,
    };
    ID3D12PipelineState *state = NULL;
    CHECK(ID3D12Device_CreateGraphicsPipelineState(device, &description, &IID_ID3D12PipelineState, (void **)&state));
    free(containers[0]);
    free(containers[1]);
    return state;
}

static void bind_layout(ID3D12GraphicsCommandList *commands, const Layout *layout) {
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(commands, layout->signature);
    ID3D12GraphicsCommandList_SetDescriptorHeaps(commands, 2, layout->heaps);
    for (UINT index = 0; index < layout->parameter_count; index++) {
        const D3D12_ROOT_PARAMETER1 *parameter = &layout->parameters[index];
        if (parameter->ParameterType == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) {
            ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(commands, index, 1, &BRIGHTNESS, 0);
        } else {
            const D3D12_DESCRIPTOR_RANGE_TYPE type = parameter->DescriptorTable.pDescriptorRanges->RangeType;
            ID3D12DescriptorHeap *heap = layout->heaps[type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER ? SAMPLERS : VIEWS];
            ID3D12GraphicsCommandList_SetGraphicsRootDescriptorTable(
                commands, index, ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heap));
        }
    }
}

// One instance in each half of the picture.
static void draw(const Layout *layout, ID3D12PipelineState *pipeline, const char *path) {
    const D3D12_VIEWPORT halves[] = {{0, 0, SIDE / 2.0F, SIDE, 0, 1}, {SIDE / 2.0F, 0, SIDE / 2.0F, SIDE, 0, 1}};
    const D3D12_RECT scissors[] = {{0, 0, SIDE, SIDE}, {0, 0, SIDE, SIDE}};
    const D3D12_VERTEX_BUFFER_VIEW corners = {ID3D12Resource_GetGPUVirtualAddress(upload(CORNERS, sizeof CORNERS)),
                                              sizeof CORNERS, sizeof *CORNERS};
    ID3D12GraphicsCommandList *commands = begin_commands();
    ID3D12Resource *target = set_target(commands);
    ID3D12GraphicsCommandList_RSSetViewports(commands, 2, halves);
    ID3D12GraphicsCommandList_RSSetScissorRects(commands, 2, scissors);
    ID3D12GraphicsCommandList_SetPipelineState(commands, pipeline);
    bind_layout(commands, layout);
    ID3D12GraphicsCommandList_IASetVertexBuffers(commands, 0, 1, &corners);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(commands, D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    ID3D12GraphicsCommandList_DrawInstanced(commands, 4, 2, 0, 0);
    run_and_save(commands, target, path);
}

int main(int argc, char **argv) {
    if (argc != 5) fail("usage", "draw VERTEX.spv FRAGMENT.spv BEFORE.png AFTER.png");
    Module modules[2];
    for (int stage = 0; stage < 2; stage++) modules[stage].words = read_words(argv[1 + stage], &modules[stage].word_count);

    dxilc_compiler *compiler = NULL;
    dxilc_blob *error = NULL;
    Shader shader;
    if (dxilc_compiler_create(&compiler, &error) || compile_shader(compiler, modules, 2, &shader, &error)) {
        fail("compiling", dxilc_blob_data(error, NULL));
    }
    dxilc_compiler_destroy(compiler);
    for (int stage = 0; stage < 2; stage++) free((void *)modules[stage].words);
    for (size_t index = 0; index < shader.range_count; index++) {
        printf("%c%u\n", "?tubs"[shader.ranges[index].register_class], shader.ranges[index].first);
    }

    static Layout layout;
    create_device();
    create_root_signature(&layout, &shader);
    fill_heaps(&layout, &shader);
    draw(&layout, create_pipeline(&layout, &shader, 0), argv[3]);
    draw(&layout, create_pipeline(&layout, &shader, 2), argv[4]);
    destroy_shader(&shader);
    return 0;
}
