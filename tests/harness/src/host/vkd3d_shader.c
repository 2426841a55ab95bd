// Converts each container that it is sent to SPIR-V with vkd3d-shader, for a device that has all that vkd3d can use.
// vkd3d's own command cannot be told of such a device.

#include "channel.h"

#include <stdlib.h>
#include <string.h>
#include <vkd3d_shader.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SECONDS_PER_REQUEST = 300 };

static const struct vkd3d_shader_compile_option OPTIONS[] = {
    {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_1},
    {VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV, VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN},
    {VKD3D_SHADER_COMPILE_OPTION_FEATURE,
     VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64 |
         VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS |
         VKD3D_SHADER_COMPILE_OPTION_FEATURE_ZERO_INITIALIZE_WORKGROUP_MEMORY},
};

static const enum vkd3d_shader_spirv_extension EXTENSIONS[] = {
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION,
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING,
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT,
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER,
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK,
    VKD3D_SHADER_SPIRV_EXTENSION_KHR_FLOAT_CONTROLS,
};

// Gives each range of registers a binding of its length, without which an array cannot be indexed.
static int convert(struct vkd3d_shader_compile_info info, const struct vkd3d_shader_scan_descriptor_info *scan,
                   struct vkd3d_shader_code *spirv, char **messages) {
    struct vkd3d_shader_resource_binding *bindings = calloc(scan->descriptor_count + 1, sizeof *bindings);
    struct vkd3d_shader_uav_counter_binding *counters = calloc(scan->descriptor_count + 1, sizeof *counters);
    if (!bindings || !counters) fail("out of memory");
    unsigned counter_count = 0;
    for (unsigned i = 0; i < scan->descriptor_count; ++i) {
        const struct vkd3d_shader_descriptor_info *range = &scan->descriptors[i];
        bool is_buffer = range->resource_type == VKD3D_SHADER_RESOURCE_BUFFER;
        bindings[i] = (struct vkd3d_shader_resource_binding){
            .type = range->type,
            .register_space = range->register_space,
            .register_index = range->register_index,
            .flags = is_buffer ? VKD3D_SHADER_BINDING_FLAG_BUFFER : VKD3D_SHADER_BINDING_FLAG_IMAGE,
            .binding = {0, i, range->count},
        };
        if (range->flags & VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER) {
            counters[counter_count++] = (struct vkd3d_shader_uav_counter_binding){
                .register_space = range->register_space,
                .register_index = range->register_index,
                .binding = {1, i, range->count},
            };
        }
    }
    struct vkd3d_shader_interface_info interface = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO,
        .bindings = bindings,
        .binding_count = scan->descriptor_count,
        .uav_counters = counters,
        .uav_counter_count = counter_count,
    };
    struct vkd3d_shader_spirv_target_info target = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
        .next = &interface,
        .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
        .extensions = EXTENSIONS,
        .extension_count = COUNT(EXTENSIONS),
    };
    info.next = &target;
    int status = vkd3d_shader_compile(&info, spirv, messages);
    free(counters);
    free(bindings);
    return status;
}

static void serve(Request *request) {
    struct vkd3d_shader_scan_descriptor_info scan = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO};
    struct vkd3d_shader_compile_info info = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
        .next = &scan,
        .source = {request->input.data, request->input.size},
        .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
        .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
        .options = OPTIONS,
        .option_count = COUNT(OPTIONS),
        .log_level = VKD3D_SHADER_LOG_WARNING,
        .source_name = "shader",
    };
    struct vkd3d_shader_code spirv = {0};
    char *messages = NULL;
    int status = vkd3d_shader_scan(&info, &messages);
    if (status >= 0) {
        vkd3d_shader_free_messages(messages);
        status = convert(info, &scan, &spirv, &messages);
        vkd3d_shader_free_scan_descriptor_info(&scan);
    }
    Span output = status >= 0 ? (Span){spirv.code, spirv.size} : (Span){0};
    reply(request, status, 0, output, (Span){messages, messages ? strlen(messages) : 0});
    if (status >= 0) vkd3d_shader_free_shader_code(&spirv);
    vkd3d_shader_free_messages(messages);
}

int main(void) {
    open_channel();
    Request request;
    while (next_request(&request, SECONDS_PER_REQUEST)) serve(&request);
    return 0;
}
