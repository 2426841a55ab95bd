// A shader as Godot keeps it: compiled once, with a report of its registers, and patched for each pipeline.
// This part calls only dxilc. draw.c has the Direct3D.

#ifndef SHADER_H
#define SHADER_H

#include <dxilc.h>

// All registers are in space 0. The push constants and the runtime data lie above the last set.
enum {
    REGISTERS_PER_SET = 100000000,
    REGISTERS_PER_BINDING = 100000,
    MOST_SETS = 16,
    PUSH_CONSTANT_REGISTER = (MOST_SETS + 1) * REGISTERS_PER_SET,
    RUNTIME_DATA_REGISTER = (MOST_SETS + 2) * REGISTERS_PER_SET,
    MOST_STAGES = 5,
};

typedef struct Module {
    const uint32_t *words;
    size_t word_count;
} Module;

// A range of registers that some stage uses.
typedef struct Range {
    uint32_t register_class, first, count;
    // Of a constant buffer.
    uint32_t bytes;
    // Has the bit 1 << DXILC_STAGE_* for each stage that uses it.
    uint32_t stages;
} Range;

typedef struct Stage {
    dxilc_shader *compiled;
    dxilc_patch_table *patches;
} Stage;

typedef struct Shader {
    Stage stages[MOST_STAGES];
    size_t stage_count;
    // In the order of their registers, and so of sets and bindings.
    Range *ranges;
    size_t range_count;
} Shader;

// Compiles one module, or links the stages of a graphics pipeline. The shader is to be destroyed in any case.
dxilc_status compile_shader(dxilc_compiler *compiler, const Module *modules, size_t count, Shader *shader,
                            dxilc_blob **error);
void destroy_shader(Shader *shader);

// A stage's signed container with these constants set, which is the caller's to free.
dxilc_status specialize(const Stage *stage, const dxilc_specialization *values, size_t value_count,
                        void **container, size_t *size, dxilc_blob **error);

#endif
