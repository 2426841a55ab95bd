// Compiles two Vulkan shaders with dxilc as it starts, draws a triangle with Direct3D 12, and saves a PNG.
//
//     draw VERTEX.spv FRAGMENT.spv OUT.png
//
// `run`, beside this file, builds and runs it on vkd3d. With MinGW it takes -ld3d12 in vkd3d's place.

#include "host.h"

#include <dxilc.h>

// In Vulkan's coordinates, where y points down.
static const struct Vertex {
    float position[2], color[3];
} VERTICES[] = {{{0, -0.75F}, {1, 0, 0}}, {{0.75F, 0.75F}, {0, 1, 0}}, {{-0.75F, 0.75F}, {0, 0, 1}}};
static const float PUSH_CONSTANTS[2] = {16, 0.6F};

static dxilc_shader *compile(dxilc_compiler *compiler, const char *path, const dxilc_options *options) {
    size_t word_count = 0;
    uint32_t *words = read_words(path, &word_count);
    dxilc_shader *shader = NULL;
    dxilc_blob *error = NULL;
    if (dxilc_compile(compiler, words, word_count, options, &shader, &error) != DXILC_OK) {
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

static void draw_triangle(ID3D12GraphicsCommandList *commands) {
    const D3D12_VERTEX_BUFFER_VIEW view = {ID3D12Resource_GetGPUVirtualAddress(upload(VERTICES, sizeof VERTICES)),
                                           sizeof VERTICES, sizeof *VERTICES};
    ID3D12GraphicsCommandList_IASetVertexBuffers(commands, 0, 1, &view);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(commands, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D12GraphicsCommandList_DrawInstanced(commands, 3, 1, 0, 0);
}

int main(int argc, char **argv) {
    if (argc != 4) fail("usage", "draw VERTEX.spv FRAGMENT.spv OUT.png");
    create_device();
    ID3D12GraphicsCommandList *commands = begin_commands();
    set_pipeline(commands, argv[1], argv[2]);
    ID3D12Resource *target = set_target(commands);
    draw_triangle(commands);
    run_and_save(commands, target, argv[3]);
    return 0;
}
