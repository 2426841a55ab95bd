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
 * - One thread at a time may use a compiler, or change any other object. The rest may be shared. */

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
typedef struct dxilc_printf_table dxilc_printf_table;
typedef struct dxilc_ops dxilc_ops;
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
  DXILC_STRIP_ROOT_SIGNATURE = 1 << 15,
  /* For SPIR-V that dxilc's front ends made of HLSL: binds it as DXC does. DXILC_DXC_PACKING implies it. */
  DXILC_HLSL_CONVENTIONS = 1 << 16,
  /* Allows stream output in the root signature, and keeps unread outputs when linking. */
  DXILC_STREAM_OUTPUT = 1 << 17,
  /* Counts input attachments among the storage images that are declared read-only, as Mesa does. */
  DXILC_INPUT_ATTACHMENTS_AS_STORAGE = 1 << 18,
  /* Debug printf calls the ops of an op file. Not with DXILC_PRINTF_BUFFER. */
  DXILC_PRINTF_OP = 1 << 19,
  /* For dxilc_shader_get_timing. */
  DXILC_RECORD_TIMINGS = 1 << 20,
  /* Adds what the optimizer did and could not do to the shader's diagnostics. */
  DXILC_RECORD_REMARKS = 1 << 21,
  /* Stores full debug information in the container too, and not only in the PDB. */
  DXILC_EMBED_DEBUG_INFO = 1 << 22,
  /* Makes the STAT part, from which ID3D12ShaderReflection reads the variables. */
  DXILC_DIRECT3D_REFLECTION = 1 << 23,
  /* Leaves the STAT part out of the container, whether it was made or came with the input. */
  DXILC_STRIP_REFLECTION = 1 << 24,
  /* Leaves out the PRIV part that the input brings along. */
  DXILC_STRIP_PRIVATE_DATA = 1 << 25
};

/* As DXC's -Zs and -Zi. */
enum { DXILC_DEBUG_NONE = 0, DXILC_DEBUG_SOURCES = 1, DXILC_DEBUG_FULL = 2 };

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

/* Is given a pass's name and the shader IR that it left. It must return, and not use the compiler. */
typedef void (*dxilc_print_function)(void *user, const char *pass, const char *text);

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

  /* By default the standard ops. */
  const dxilc_ops *ops;
  /* LLVM's passes in the syntax of `opt -passes`, in place of `optimization`. Gives
   * DXILC_UNSUPPORTED unless the library was built with the feature `pipelines`. */
  const char *passes;
  /* Calls `print` after this pass or step, and by default after all. See docs/custom-passes.md. */
  const char *print_after;
  dxilc_print_function print;
  void *print_user;

  /* The wave size that compute shaders require: 4 to 128. Needs shader model 6.6. */
  uint32_t wave_size;
  uint32_t debug_level;
  /* The name of the PDB's file, which the container records. By default the shader's hash and ".pdb". */
  const char *pdb_name;
  /* The macros that the source was translated with, as NAME=VALUE, for a debugger to show. */
  const char *const *defines;
  size_t define_count;
} dxilc_options;

/* The library's release, such as "0.1.0". */
const char *dxilc_version(void);

/* A blob's bytes, which a NUL follows. `size` may be null. Gives null for a null blob. */
const char *dxilc_blob_data(const dxilc_blob *blob, size_t *size);
void dxilc_blob_destroy(dxilc_blob *blob);

enum {
  DXILC_SEVERITY_ERROR = 1,
  DXILC_SEVERITY_WARNING = 2,
  /* Something is emulated only because the shader model is low. */
  DXILC_SEVERITY_NOTE = 3,
  DXILC_SEVERITY_REMARK = 4
};

/* A message and its place. What is not known is empty, or 0. It lasts as long as what it came from. */
typedef struct dxilc_diagnostic {
  size_t size;
  const char *message;
  const char *file;
  /* The SPIR-V instruction. */
  const char *instruction;
  uint32_t line;
  uint32_t column;
  uint32_t severity;
  /* With DXILC_NEEDS_SHADER_MODEL, the model that is needed. */
  uint32_t needed_shader_model;
  /* The stage of dxilc_link or module of dxilc_library that is at fault, or -1. */
  ptrdiff_t input;
} dxilc_diagnostic;

/* The parts of a blob that a call gave as its `error`. */
dxilc_status dxilc_error_get_diagnostic(const dxilc_blob *failure, dxilc_diagnostic *diagnostic,
                                        dxilc_blob **error);

/* Starts as the standard ops. Threads may share it once all files are added. See docs/op-files.md. */
dxilc_status dxilc_ops_create(dxilc_ops **ops, dxilc_blob **error);
/* Adds the text of an op file, which errors call `name`. After a failure nothing has changed. */
dxilc_status dxilc_ops_add(dxilc_ops *ops, const char *name, const char *text, dxilc_blob **error);
void dxilc_ops_destroy(dxilc_ops *ops);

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
/* Compiles shader IR, as LLVM's text or bitcode. LLVM's readers may crash on what is no sound module. */
dxilc_status dxilc_compile_ir(dxilc_compiler *compiler, const void *ir, size_t size,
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

typedef struct dxilc_library_module {
  /* The name that the entry point `main` takes. May be null, which leaves it `main`. */
  const char *name;
  const uint32_t *spirv;
  size_t word_count;
  /* May be null for the defaults. They choose the module's entry points and say how it is read. All
   * else is decided by the first module's. */
  const dxilc_options *options;
} dxilc_library_module;

/* Compiles modules of ray-tracing shaders to one library. */
dxilc_status dxilc_library(dxilc_compiler *compiler, const dxilc_library_module *modules,
                           size_t module_count, dxilc_shader **shader, dxilc_blob **error);

enum { DXILC_FORM_SHADER_IR = 0, DXILC_FORM_OPTIMIZED = 1, DXILC_FORM_LEGAL = 2, DXILC_FORM_DXIL = 3 };

/* Compiles as far as `form`, and prints the shader as it is there. */
dxilc_status dxilc_emit(dxilc_compiler *compiler, const uint32_t *spirv, size_t word_count,
                        const dxilc_options *options, uint32_t form, dxilc_blob **text,
                        dxilc_blob **error);
/* The same for the other inputs. dxilc_emit_linked fills `texts` in the order of the stages. */
dxilc_status dxilc_emit_ir(dxilc_compiler *compiler, const void *ir, size_t size,
                           const dxilc_options *options, uint32_t form, dxilc_blob **text,
                           dxilc_blob **error);
dxilc_status dxilc_emit_dxil(dxilc_compiler *compiler, const uint8_t *container, size_t size,
                             const dxilc_options *options, uint32_t form, dxilc_blob **text,
                             dxilc_blob **error);
dxilc_status dxilc_emit_linked(dxilc_compiler *compiler, const dxilc_link_stage *stages,
                               size_t stage_count, uint32_t form, dxilc_blob **texts,
                               dxilc_blob **error);
dxilc_status dxilc_emit_library(dxilc_compiler *compiler, const dxilc_library_module *modules,
                                size_t module_count, uint32_t form, dxilc_blob **text,
                                dxilc_blob **error);

/* Runs dxilc's and LLVM's passes over shader IR, as `dxilc opt` does. Needs the feature `pipelines`. */
dxilc_status dxilc_run_passes(dxilc_compiler *compiler, const void *ir, size_t size,
                              const dxilc_options *options, const char *passes, dxilc_blob **text,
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

  size_t entry_point_count;
  size_t constant_count;
  size_t diagnostic_count;
  size_t timing_count;
  /* What the device must support, such as "wave_ops". docs/library.md lists the names. */
  const char *const *required_features;
  size_t required_feature_count;
  /* Null without a debug_level. A debugger looks for the PDB under that name. */
  const void *pdb;
  size_t pdb_size;
  const char *pdb_name;
  /* What IDxcUtils::CreateReflection reads. Null without DXILC_DIRECT3D_REFLECTION. */
  const void *direct3d_reflection;
  size_t direct3d_reflection_size;
  uint32_t validator_version;
  uint32_t reserved;
} dxilc_shader_info;

dxilc_status dxilc_shader_get_info(const dxilc_shader *shader, dxilc_shader_info *info,
                                   dxilc_blob **error);

enum {
  DXILC_ORIGIN_OTHER = 0,
  DXILC_ORIGIN_DESCRIPTOR = 1,
  DXILC_ORIGIN_PUSH_CONSTANTS = 2,
  DXILC_ORIGIN_RUNTIME_DATA = 3,
  DXILC_ORIGIN_SHADER_RECORD = 4,
  DXILC_ORIGIN_PRINTF_BUFFER = 5,
  /* An HLSL resource without `register`, which took the first that was free. */
  DXILC_ORIGIN_UNASSIGNED = 6
};

enum {
  DXILC_KIND_OTHER = 0,
  DXILC_KIND_CONSTANT_BUFFER = 1,
  DXILC_KIND_RAW_BUFFER = 2,
  DXILC_KIND_STRUCTURED_BUFFER = 3,
  DXILC_KIND_TYPED_BUFFER = 4,
  DXILC_KIND_TEXTURE_1D = 5,
  DXILC_KIND_TEXTURE_1D_ARRAY = 6,
  DXILC_KIND_TEXTURE_2D = 7,
  DXILC_KIND_TEXTURE_2D_ARRAY = 8,
  DXILC_KIND_TEXTURE_2D_MS = 9,
  DXILC_KIND_TEXTURE_2D_MS_ARRAY = 10,
  DXILC_KIND_TEXTURE_3D = 11,
  DXILC_KIND_TEXTURE_CUBE = 12,
  DXILC_KIND_TEXTURE_CUBE_ARRAY = 13,
  DXILC_KIND_SAMPLER = 14,
  DXILC_KIND_COMPARISON_SAMPLER = 15,
  DXILC_KIND_ACCELERATION_STRUCTURE = 16,
  DXILC_KIND_TEXTURE_BUFFER = 17,
  DXILC_KIND_FEEDBACK_TEXTURE_2D = 18,
  DXILC_KIND_FEEDBACK_TEXTURE_2D_ARRAY = 19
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
  /* The view that the host must create. */
  uint32_t kind;
  /* Whether a structured buffer needs a counter. */
  uint32_t has_counter;
} dxilc_resource;

dxilc_status dxilc_shader_get_resource(const dxilc_shader *shader, size_t index,
                                       dxilc_resource *resource, dxilc_blob **error);

enum { DXILC_SIGNATURE_INPUT = 0, DXILC_SIGNATURE_OUTPUT = 1, DXILC_SIGNATURE_PATCH_OR_PRIMITIVE = 2 };

/* One shader of a container; only a library has several. Its name lasts as long as the shader. */
typedef struct dxilc_entry_point {
  size_t size;
  /* The name that Direct3D knows it by. */
  const char *name;
  uint32_t stage;
  uint32_t workgroup_size[3];
  /* For each DXILC_SIGNATURE_*. */
  size_t element_counts[3];
} dxilc_entry_point;

dxilc_status dxilc_shader_get_entry_point(const dxilc_shader *shader, size_t index,
                                          dxilc_entry_point *entry_point, dxilc_blob **error);

enum { DXILC_SCALAR_BOOL = 1, DXILC_SCALAR_INT = 2, DXILC_SCALAR_UINT = 3, DXILC_SCALAR_FLOAT = 4 };

#define DXILC_NONE UINT32_MAX

/* One row of a signature. Its strings last as long as the shader. */
typedef struct dxilc_element {
  size_t size;
  /* Empty for a system value, and where the module has no names. */
  const char *name;
  const char *semantic;
  uint32_t semantic_index;
  /* DXILC_NONE for a system value other than a target. */
  uint32_t location;
  /* DXILC_NONE for what takes no register, such as SV_Depth. */
  uint32_t register_index;
  /* The components of the register that it covers; bit 0 is x. */
  uint32_t mask;
  uint32_t scalar;
  uint32_t stream;
} dxilc_element;

dxilc_status dxilc_shader_get_element(const dxilc_shader *shader, size_t entry_point, uint32_t signature,
                                      size_t index, dxilc_element *element, dxilc_blob **error);

/* A specialization constant. Its pointers last until the shader is changed or destroyed. */
typedef struct dxilc_constant {
  size_t size;
  const char *name;
  /* The places of its 40-bit fields, in bits from the start of the container; see docs/library.md.
   * None if it is not patchable, or if no code reads it. */
  const uint64_t *bit_offsets;
  size_t bit_offset_count;
  /* The bit pattern that was compiled in. */
  uint64_t value;
  uint32_t id;
  uint32_t scalar;
  /* The width of its type; 32 for a boolean. */
  uint32_t bits;
  uint32_t patchable;
} dxilc_constant;

dxilc_status dxilc_shader_get_constant(const dxilc_shader *shader, size_t index,
                                       dxilc_constant *constant, dxilc_blob **error);

/* Warnings, then notes, then remarks. */
dxilc_status dxilc_shader_get_diagnostic(const dxilc_shader *shader, size_t index,
                                         dxilc_diagnostic *diagnostic, dxilc_blob **error);

typedef struct dxilc_timing {
  size_t size;
  /* Such as "optimize/sroa". Lasts as long as the shader. */
  const char *step;
  uint64_t nanoseconds;
} dxilc_timing;

dxilc_status dxilc_shader_get_timing(const dxilc_shader *shader, size_t index, dxilc_timing *timing,
                                     dxilc_blob **error);

/* The container as text. */
dxilc_status dxilc_shader_listing(const dxilc_shader *shader, dxilc_blob **text, dxilc_blob **error);

/* The whole reflection as JSON. */
dxilc_status dxilc_shader_reflect(const dxilc_shader *shader, dxilc_blob **json, dxilc_blob **error);

/* The formats that the shader prints with, as the JSON that `dxilc printf` takes. */
dxilc_status dxilc_shader_printf_table(const dxilc_shader *shader, dxilc_blob **json,
                                       dxilc_blob **error);

/* Starts empty. One table can serve many shaders, and threads may share it once all are added. */
dxilc_status dxilc_printf_table_create(dxilc_printf_table **table, dxilc_blob **error);
dxilc_status dxilc_printf_table_add(dxilc_printf_table *table, const char *json, dxilc_blob **error);
dxilc_status dxilc_printf_table_to_json(const dxilc_printf_table *table, dxilc_blob **json,
                                        dxilc_blob **error);
void dxilc_printf_table_destroy(dxilc_printf_table *table);

/* Is given one message, which lasts for the call. Its severity is 0, or DXILC_SEVERITY_ERROR if it
 * cannot be read, as when the table lacks its format. */
typedef void (*dxilc_message_function)(void *user, const dxilc_diagnostic *message);

typedef struct dxilc_printf_summary {
  /* How many messages did not fit, and the size of a buffer that would have held them all. */
  uint64_t dropped;
  uint64_t needed_bytes;
} dxilc_printf_summary;

/* Reads a printf buffer that has been copied back from the GPU. `user` and `summary` may be null. */
dxilc_status dxilc_printf_decode(const dxilc_printf_table *table, const void *buffer, size_t size,
                                 dxilc_message_function receive, void *user,
                                 dxilc_printf_summary *summary, dxilc_blob **error);

/* A root signature that covers all the shaders, as CreateRootSignature takes it. With `embed` not
 * 0, each shader's container gets it too. `signature` may be null. */
dxilc_status dxilc_root_signature(dxilc_shader *const *shaders, size_t shader_count, uint32_t embed,
                                  dxilc_blob **signature, dxilc_blob **error);

enum { DXILC_ROOT_CONSTANTS = 1, DXILC_ROOT_DESCRIPTOR = 2, DXILC_ROOT_TABLE = 3 };

/* A root parameter, or one range of a parameter that is a table. */
typedef struct dxilc_root_binding {
  uint32_t parameter;
  uint32_t kind;
  uint32_t register_class;
  dxilc_register first;
  /* Words of root constants, or descriptors; 0 for an unsized array. */
  uint32_t count;
  /* In descriptors from the start of the table. */
  uint32_t offset;
} dxilc_root_binding;

/* What the host must set for that root signature. Writes at most `capacity` bindings, and how many
 * there are to *count. With a capacity of 0, `bindings` may be null. */
dxilc_status dxilc_root_bindings(dxilc_shader *const *shaders, size_t shader_count,
                                 dxilc_root_binding *bindings, size_t capacity, size_t *count,
                                 dxilc_blob **error);

/* Where the specialization constants lie in the container, as JSON that can be stored. Take it
 * after embedding a root signature, which moves the code. */
dxilc_status dxilc_shader_patch_table(const dxilc_shader *shader, dxilc_blob **json,
                                      dxilc_blob **error);
dxilc_status dxilc_patch_table_create(const char *json, dxilc_patch_table **table,
                                      dxilc_blob **error);
/* The same table, without the JSON. It may outlive the shader. */
dxilc_status dxilc_shader_create_patch_table(const dxilc_shader *shader, dxilc_patch_table **table,
                                             dxilc_blob **error);
void dxilc_patch_table_destroy(dxilc_patch_table *table);

/* Sets constants in the caller's copy of a container, and signs it again. */
dxilc_status dxilc_patch(const dxilc_patch_table *table, void *container, size_t container_size,
                         const dxilc_specialization *values, size_t value_count, dxilc_blob **error);

#ifdef __cplusplus
}
#endif

#endif
