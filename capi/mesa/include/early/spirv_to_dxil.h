/* A drop-in for Mesa's spirv_to_dxil, made by dxilc: the early revision, with eight arguments.
 * Link it only with the library that was built for this revision. */

#ifndef SPIRV_TO_DXIL_H
#define SPIRV_TO_DXIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NONE and KERNEL are refused. */
typedef enum {
  DXIL_SPIRV_SHADER_NONE = -1,
  DXIL_SPIRV_SHADER_VERTEX = 0,
  DXIL_SPIRV_SHADER_TESS_CTRL = 1,
  DXIL_SPIRV_SHADER_TESS_EVAL = 2,
  DXIL_SPIRV_SHADER_GEOMETRY = 3,
  DXIL_SPIRV_SHADER_FRAGMENT = 4,
  DXIL_SPIRV_SHADER_COMPUTE = 5,
  DXIL_SPIRV_SHADER_KERNEL = 6
} dxil_spirv_shader_stage;

/* Zero it before setting a member: a boolean is read from its first four bytes. */
typedef union {
  bool b;
  float f32;
  double f64;
  int8_t i8;
  uint8_t u8;
  int16_t i16;
  uint16_t u16;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64;
} dxil_spirv_const_value;

struct dxil_spirv_specialization {
  uint32_t id;
  dxil_spirv_const_value value;
  bool defined_on_module; /* Neither read nor written. */
};

struct dxil_spirv_metadata {
  /* The host must bind one of the two structs below at runtime_data_cbv. */
  bool requires_runtime_data;
};

struct dxil_spirv_object {
  struct dxil_spirv_metadata metadata;
  /* A DXIL container, already signed. */
  struct {
    void *buffer;
    size_t size;
  } binary;
};

struct dxil_spirv_compute_runtime_data {
  /* The arguments of Dispatch. */
  uint32_t group_count_x;
  uint32_t group_count_y;
  uint32_t group_count_z;
};

struct dxil_spirv_vertex_runtime_data {
  uint32_t first_vertex;
  uint32_t base_instance;
  bool is_indexed_draw;
};

/* Push constants are at b0 in space 30. */
struct dxil_spirv_runtime_conf {
  struct {
    uint32_t register_space;
    uint32_t base_shader_register;
  } runtime_data_cbv;
  /* Nothing is added to vertex and instance ids, so they need no runtime data. */
  bool zero_based_vertex_instance_id;
};

/* Compiles one entry point; a null name takes the only one of that stage. On failure it returns
 * false and leaves out_dxil empty. Any number of threads may call it at once. */
bool spirv_to_dxil(const uint32_t *words, size_t word_count,
                   struct dxil_spirv_specialization *specializations,
                   unsigned int num_specializations, dxil_spirv_shader_stage stage,
                   const char *entry_point_name, const struct dxil_spirv_runtime_conf *conf,
                   struct dxil_spirv_object *out_dxil);

/* Frees the container and empties the object. Takes null, and an object that is empty. */
void spirv_to_dxil_free(struct dxil_spirv_object *dxil);

/* A number that changes with each release of the library, for the keys of caches. */
uint64_t spirv_to_dxil_get_version(void);

#ifdef __cplusplus
}
#endif

#endif
