/* dxilc compiles SPIR-V to signed DXIL. docs/c-api.md is the manual of this API.
 *
 * - A function that can fail returns a status. If its `error` is not null, *error is then a blob of
 *   text, and on success null. On failure every other result is null or untouched.
 * - A null argument is an error, unless its comment allows it. The destroy functions take null.
 * - A struct with a `size` may grow: zero it, and set `size` to its sizeof. Zero is the default of
 *   every field. The other structs never change.
 * - Numbers that stand for choices are uint32_t, whatever the size of an enum is. Later releases may
 *   return statuses, stages and origins that are not listed here.
 * - Nothing that is passed in is kept after the call.
 * - One thread at a time may use a compiler or change a shader. The rest may be shared. */

#ifndef DXILC_H
#define DXILC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dxilc_compiler dxilc_compiler;
typedef struct dxilc_shader dxilc_shader;
typedef struct dxilc_patch_table dxilc_patch_table;
typedef struct dxilc_blob dxilc_blob;

typedef uint32_t dxilc_status;
enum {
  DXILC_OK = 0,
  DXILC_INVALID_ARGUMENT = 1,
  DXILC_INVALID_INPUT = 2,
  DXILC_UNSUPPORTED = 3,
  DXILC_NEEDS_SHADER_MODEL = 4,
  DXILC_LIMIT = 5,
  DXILC_INTERNAL_ERROR = 6
};

/* A shader model or a validator version, as DXILC_VERSION(6, 2). */
#define DXILC_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor))

enum {
  DXILC_STAGE_ANY = 0,
  DXILC_STAGE_VERTEX = 1,
  DXILC_STAGE_TESSELLATION_CONTROL = 2,
  DXILC_STAGE_TESSELLATION_EVALUATION = 3,
  DXILC_STAGE_GEOMETRY = 4,
  DXILC_STAGE_FRAGMENT = 5,
  DXILC_STAGE_COMPUTE = 6,
  DXILC_STAGE_TASK = 7,
  DXILC_STAGE_MESH = 8,
  DXILC_STAGE_RAY_GENERATION = 9,
  DXILC_STAGE_INTERSECTION = 10,
  DXILC_STAGE_ANY_HIT = 11,
  DXILC_STAGE_CLOSEST_HIT = 12,
  DXILC_STAGE_MISS = 13,
  DXILC_STAGE_CALLABLE = 14
};

enum { DXILC_O_DEFAULT = 0, DXILC_O0 = 1, DXILC_O1 = 2, DXILC_O2 = 3, DXILC_O3 = 4 };

enum {
  /* Keeps specialization constants for dxilc_patch. */
  DXILC_PATCHABLE = 1 << 0,
  DXILC_EMBED_ROOT_SIGNATURE = 1 << 1,
  /* Makes SRVs of storage images that are declared read-only. */
  DXILC_DECLARED_READ_ONLY_AS_SRV = 1 << 2,
  /* Makes SRVs of storage images and buffers that are never written. */
  DXILC_INFERRED_READ_ONLY_AS_SRV = 1 << 3,
  /* Takes DrawIndex as 0, and not from the runtime data. */
  DXILC_ZERO_DRAW_INDEX = 1 << 4,
  /* Adds the base of vkCmdDispatchBase, from the runtime data, to workgroup ids. */
  DXILC_DISPATCH_BASE = 1 << 5,
  DXILC_FORCE_SAMPLE_RATE = 1 << 6,
  DXILC_VIEW_INDEX_FROM_RUNTIME_DATA = 1 << 7,
  DXILC_VIEW_INDEX_TO_LAYER = 1 << 8,
  /* A buffer device address is heap index << 32 | byte offset. */
  DXILC_DEVICE_ADDRESS_HEAP = 1 << 9,
  DXILC_TESSELLATION_POINT_MODE = 1 << 10,
  DXILC_TESSELLATION_LOWER_LEFT_ORIGIN = 1 << 11,
  /* Debug printf appends to a UAV, and is not stripped. See docs/printf.md. */
  DXILC_PRINTF_BUFFER = 1 << 12,
  /* Leaves out the rewrites that only avoid a fault of some reader of DXIL. See docs/passes.md. */
  DXILC_NO_WORKAROUNDS = 1 << 13,
  /* For SPIR-V that dxilc's front ends made of HLSL: binds it, and packs its varyings, as DXC does. */
  DXILC_DXC_PACKING = 1 << 14,
  /* Leaves out the root signature that the input brings along. */
  DXILC_STRIP_ROOT_SIGNATURE = 1 << 15
};

/* A flip is one of these, or a 16-bit mask of viewports. */
enum { DXILC_FLIP_NEVER = 0, DXILC_FLIP_ALWAYS = 0xffff, DXILC_FLIP_BY_RUNTIME_DATA = 0x10000 };

enum {
  DXILC_DRAW_BASE_AUTOMATIC = 0,
  DXILC_DRAW_BASE_ZERO = 1,
  DXILC_DRAW_BASE_RUNTIME_DATA = 2,
  DXILC_DRAW_BASE_NATIVE = 3
};

enum { DXILC_DOMAIN_ISOLINES = 1, DXILC_DOMAIN_TRIANGLES = 2, DXILC_DOMAIN_QUADS = 3 };
enum { DXILC_SPACING_EQUAL = 1, DXILC_SPACING_FRACTIONAL_EVEN = 2, DXILC_SPACING_FRACTIONAL_ODD = 3 };
enum { DXILC_WINDING_CW = 1, DXILC_WINDING_CCW = 2 };

enum {
  DXILC_CLASS_ANY = 0,
  DXILC_CLASS_SRV = 1,
  DXILC_CLASS_UAV = 2,
  DXILC_CLASS_CBV = 3,
  DXILC_CLASS_SAMPLER = 4
};

typedef struct dxilc_specialization {
  uint32_t id;
  /* The value's bit pattern, which is cut to the constant's width. */
  uint64_t bits;
} dxilc_specialization;

typedef struct dxilc_register {
  uint32_t space;
  uint32_t index;
} dxilc_register;

/* The register of one descriptor, for one class or for DXILC_CLASS_ANY. */
typedef struct dxilc_mapping {
  uint32_t set;
  uint32_t binding;
  uint32_t register_class;
  dxilc_register to;
} dxilc_mapping;

#define DXILC_ALL_SETS UINT32_MAX

/* Adds a number to the registers of one class, in one set or in DXILC_ALL_SETS. */
typedef struct dxilc_shift {
  uint32_t register_class;
  uint32_t set;
  int64_t by;
} dxilc_shift;

/* One space, with each descriptor at the register set * per_set + binding * per_binding. */
typedef struct dxilc_flat_layout {
  uint32_t space;
  uint32_t per_set;
  uint32_t per_binding;
} dxilc_flat_layout;

typedef struct dxilc_options {
  size_t size;
  /* Needed only where the module has several entry points. */
  const char *entry_point;
  uint32_t stage;
  /* By default the lowest that the shader needs. */
  uint32_t shader_model;
  /* By default 1.8. */
  uint32_t validator_version;
  uint32_t optimization;
  /* DXILC_PATCHABLE and those after it. */
  uint32_t flags;
  uint32_t flip_y;
  uint32_t flip_z;
  uint32_t draw_base;

  const dxilc_specialization *specializations;
  size_t specialization_count;

  /* By default the set is the space, and the binding is the register. See docs/bindings.md. */
  const dxilc_mapping *mappings;
  size_t mapping_count;
  const dxilc_shift *shifts;
  size_t shift_count;
  const dxilc_flat_layout *flat_layout;
  /* By default b0 in the spaces 30, 31 and 29. */
  const dxilc_register *push_constants;
  const dxilc_register *runtime_data;
  const dxilc_register *shader_record;
  /* By default u0 in space 28. */
  const dxilc_register *printf_buffer;
  /* By default TEXCOORD. */
  const char *vertex_semantic;

  /* What a tessellation shader leaves unsaid. */
  uint32_t tessellation_domain;
  uint32_t tessellation_spacing;
  uint32_t tessellation_winding;
  uint32_t tessellation_input_points;
  uint32_t tessellation_output_points;
  /* Must be 0. */
  uint32_t reserved;
} dxilc_options;

/* The library's release, such as "0.1.0". */
const char *dxilc_version(void);

/* A blob's bytes, which a NUL follows. `size` may be null. Gives null for a null blob. */
const char *dxilc_blob_data(const dxilc_blob *blob, size_t *size);
void dxilc_blob_destroy(dxilc_blob *blob);

/* A compiler keeps what is costly to make, so make one for each thread and reuse it. */
dxilc_status dxilc_compiler_create(dxilc_compiler **compiler, dxilc_blob **error);
void dxilc_compiler_destroy(dxilc_compiler *compiler);

/* `options` may be null for the defaults. The shader may outlive the compiler. */
dxilc_status dxilc_compile(dxilc_compiler *compiler, const uint32_t *spirv, size_t word_count,
                           const dxilc_options *options, dxilc_shader **shader, dxilc_blob **error);
/* Compiles a DXIL container from any compiler to one that fits wherever it did. The bytes may be anything.
 * A library without entry points reports DXILC_STAGE_ANY. */
dxilc_status dxilc_compile_dxil(dxilc_compiler *compiler, const uint8_t *container, size_t size,
                                const dxilc_options *options, dxilc_shader **shader, dxilc_blob **error);
void dxilc_shader_destroy(dxilc_shader *shader);

typedef struct dxilc_link_stage {
  const uint32_t *spirv;
  size_t word_count;
  /* May be null for the defaults. */
  const dxilc_options *options;
} dxilc_link_stage;

/* Compiles the stages of a graphics pipeline together, and fills `shaders` in the same order. They
 * fit one another, and need not fit stages that were compiled apart. */
dxilc_status dxilc_link(dxilc_compiler *compiler, const dxilc_link_stage *stages, size_t stage_count,
                        dxilc_shader **shaders, dxilc_blob **error);

enum { DXILC_FORM_SHADER_IR = 0, DXILC_FORM_OPTIMIZED = 1, DXILC_FORM_LEGAL = 2, DXILC_FORM_DXIL = 3 };

/* Compiles as far as `form`, and prints the shader as it is there. */
dxilc_status dxilc_emit(dxilc_compiler *compiler, const uint32_t *spirv, size_t word_count,
                        const dxilc_options *options, uint32_t form, dxilc_blob **text,
                        dxilc_blob **error);

/* Its pointers last until the shader is changed or destroyed. */
typedef struct dxilc_shader_info {
  size_t size;
  /* The signed container. */
  const void *container;
  size_t container_size;
  /* A line for each warning; empty if there is none. */
  const char *warnings;
  size_t resource_count;
  /* Of the first entry point. */
  uint32_t stage;
  uint32_t workgroup_size[3];
  uint32_t shader_model;
  uint32_t requires_runtime_data;
} dxilc_shader_info;

dxilc_status dxilc_shader_get_info(const dxilc_shader *shader, dxilc_shader_info *info,
                                   dxilc_blob **error);

enum {
  DXILC_ORIGIN_OTHER = 0,
  DXILC_ORIGIN_DESCRIPTOR = 1,
  DXILC_ORIGIN_PUSH_CONSTANTS = 2,
  DXILC_ORIGIN_RUNTIME_DATA = 3,
  DXILC_ORIGIN_SHADER_RECORD = 4,
  DXILC_ORIGIN_PRINTF_BUFFER = 5
};

/* One range of registers that the shader uses. */
typedef struct dxilc_resource {
  size_t size;
  /* Lasts as long as the shader. Empty where the module has no names. */
  const char *name;
  uint32_t origin;
  /* For DXILC_ORIGIN_DESCRIPTOR. */
  uint32_t set;
  uint32_t binding;
  uint32_t register_class;
  dxilc_register first;
  /* 0 for an unsized array. */
  uint32_t count;
  /* Of a constant buffer, or of one element of a structured buffer; else 0. */
  uint32_t bytes;
} dxilc_resource;

dxilc_status dxilc_shader_get_resource(const dxilc_shader *shader, size_t index,
                                       dxilc_resource *resource, dxilc_blob **error);

/* The whole reflection as JSON, with signatures, specialization constants and required features. */
dxilc_status dxilc_shader_reflect(const dxilc_shader *shader, dxilc_blob **json, dxilc_blob **error);

/* The formats that the shader prints with, as the JSON that `dxilc printf` takes. */
dxilc_status dxilc_shader_printf_table(const dxilc_shader *shader, dxilc_blob **json,
                                       dxilc_blob **error);

/* A root signature that covers all the shaders, as CreateRootSignature takes it. With `embed` not
 * 0, each shader's container gets it too. `signature` may be null. */
dxilc_status dxilc_root_signature(dxilc_shader *const *shaders, size_t shader_count, uint32_t embed,
                                  dxilc_blob **signature, dxilc_blob **error);

/* Where the specialization constants lie in the container, as JSON that can be stored. Take it
 * after embedding a root signature, which moves the code. */
dxilc_status dxilc_shader_patch_table(const dxilc_shader *shader, dxilc_blob **json,
                                      dxilc_blob **error);
dxilc_status dxilc_patch_table_create(const char *json, dxilc_patch_table **table,
                                      dxilc_blob **error);
void dxilc_patch_table_destroy(dxilc_patch_table *table);

/* Sets constants in the caller's copy of a container, and signs it again. */
dxilc_status dxilc_patch(const dxilc_patch_table *table, void *container, size_t container_size,
                         const dxilc_specialization *values, size_t value_count, dxilc_blob **error);

#ifdef __cplusplus
}
#endif

#endif
