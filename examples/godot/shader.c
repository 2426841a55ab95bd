#include "shader.h"

#include <stdlib.h>
#include <string.h>

// The default classes are already Godot's: a storage image is a UAV, and so is a storage buffer unless it is read-only.
static const dxilc_flat_layout LAYOUT = {0, REGISTERS_PER_SET, REGISTERS_PER_BINDING};
static const dxilc_register PUSH_CONSTANTS = {0, PUSH_CONSTANT_REGISTER}, RUNTIME_DATA = {0, RUNTIME_DATA_REGISTER};
static const dxilc_options OPTIONS = {
    .size = sizeof OPTIONS,
    .shader_model = DXILC_VERSION(6, 2),
    .flags = DXILC_PATCHABLE,
    // In every viewport. Linking applies it to the last stage before the rasterizer.
    .flip_y = DXILC_FLIP_ALWAYS,
    .draw_base = DXILC_DRAW_BASE_ZERO,
    .flat_layout = &LAYOUT,
    .push_constants = &PUSH_CONSTANTS,
    .runtime_data = &RUNTIME_DATA,
};

static void *or_abort(void *memory) {
    if (!memory) abort();
    return memory;
}

static void add_range(Shader *shader, Range range) {
    size_t at = 0;
    for (; at < shader->range_count && shader->ranges[at].first <= range.first; at++) {
        Range *known = &shader->ranges[at];
        if (known->first == range.first && known->register_class == range.register_class) {
            known->stages |= range.stages;
            if (range.bytes > known->bytes) known->bytes = range.bytes;
            if (range.count > known->count) known->count = range.count;
            return;
        }
    }
    shader->ranges = or_abort(realloc(shader->ranges, ++shader->range_count * sizeof range));
    memmove(shader->ranges + at + 1, shader->ranges + at, (shader->range_count - 1 - at) * sizeof range);
    shader->ranges[at] = range;
}

static dxilc_status report_stage(Shader *shader, Stage *stage, dxilc_blob **error) {
    dxilc_shader_info info = {.size = sizeof info};
    dxilc_status status = dxilc_shader_get_info(stage->compiled, &info, error);
    for (size_t index = 0; status == DXILC_OK && index < info.resource_count; index++) {
        dxilc_resource used = {.size = sizeof used};
        status = dxilc_shader_get_resource(stage->compiled, index, &used, error);
        add_range(shader, (Range){used.register_class, used.first.index, used.count, used.bytes, 1U << info.stage});
    }
    return status == DXILC_OK ? dxilc_shader_create_patch_table(stage->compiled, &stage->patches, error) : status;
}

dxilc_status compile_shader(dxilc_compiler *compiler, const Module *modules, size_t count, Shader *shader,
                            dxilc_blob **error) {
    if (count > MOST_STAGES) abort();
    dxilc_link_stage inputs[MOST_STAGES];
    dxilc_shader *outputs[MOST_STAGES] = {NULL};
    for (size_t index = 0; index < count; index++) {
        inputs[index] = (dxilc_link_stage){modules[index].words, modules[index].word_count, &OPTIONS};
    }
    dxilc_status status = count == 1
                              ? dxilc_compile(compiler, modules->words, modules->word_count, &OPTIONS, outputs, error)
                              : dxilc_link(compiler, inputs, count, outputs, error);
    *shader = (Shader){.stage_count = count};
    for (size_t index = 0; index < count; index++) {
        shader->stages[index].compiled = outputs[index];
        if (status == DXILC_OK) status = report_stage(shader, &shader->stages[index], error);
    }
    return status;
}

void destroy_shader(Shader *shader) {
    for (size_t index = 0; index < shader->stage_count; index++) {
        dxilc_shader_destroy(shader->stages[index].compiled);
        dxilc_patch_table_destroy(shader->stages[index].patches);
    }
    free(shader->ranges);
}

dxilc_status specialize(const Stage *stage, const dxilc_specialization *values, size_t value_count,
                        void **container, size_t *size, dxilc_blob **error) {
    dxilc_shader_info info = {.size = sizeof info};
    *container = NULL;
    const dxilc_status status = dxilc_shader_get_info(stage->compiled, &info, error);
    if (status != DXILC_OK) return status;
    *size = info.container_size;
    *container = memcpy(or_abort(malloc(*size)), info.container, *size);
    // A stage passes over the constants that it lacks.
    return dxilc_patch(stage->patches, *container, *size, values, value_count, error);
}
