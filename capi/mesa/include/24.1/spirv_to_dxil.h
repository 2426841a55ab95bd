/* A drop-in for Mesa's spirv_to_dxil, made by dxilc: the revision of Mesa 24.1.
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
  DXIL_SPIRV_SHADER_KERNEL = 14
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
  uint32_t padding0;
  /* The base of vkCmdDispatchBase. */
  uint32_t base_group_x;
  uint32_t base_group_y;
  uint32_t base_group_z;
};

#define DXIL_SPIRV_MAX_VIEWPORT 16
#define DXIL_SPIRV_Y_FLIP_MASK 0x0000ffffu
#define DXIL_SPIRV_Z_FLIP_MASK 0xffff0000u
#define DXIL_SPIRV_Z_FLIP_SHIFT 16

struct dxil_spirv_vertex_runtime_data {
  uint32_t first_vertex;
  uint32_t base_instance;
  bool is_indexed_draw;
  /* For conditional flips: a bit for each viewport. */
  union {
    uint32_t yz_flip_mask;
    struct {
      uint16_t y_flip_mask;
      uint16_t z_flip_mask;
    };
  };
  uint32_t draw_id;
  float viewport_width;
  float viewport_height;
  uint32_t view_index;
  float depth_bias;
};

/* A flip turns the position's y into -y, or its z into w - z. An unconditional one takes its
 * viewports from the conf, and a conditional one from the runtime data. */
enum dxil_spirv_yz_flip_mode {
  DXIL_SPIRV_YZ_FLIP_NONE = 0,
  DXIL_SPIRV_Y_FLIP_UNCONDITIONAL = 1,
  DXIL_SPIRV_Z_FLIP_UNCONDITIONAL = 2,
  DXIL_SPIRV_YZ_FLIP_UNCONDITIONAL = 3,
  DXIL_SPIRV_Y_FLIP_CONDITIONAL = 4,
  DXIL_SPIRV_Z_FLIP_CONDITIONAL = 8,
  DXIL_SPIRV_YZ_FLIP_CONDITIONAL = 12
};

enum dxil_shader_model {
  SHADER_MODEL_6_0 = 0x60000,
  SHADER_MODEL_6_1 = 0x60001,
  SHADER_MODEL_6_2 = 0x60002,
  SHADER_MODEL_6_3 = 0x60003,
  SHADER_MODEL_6_4 = 0x60004,
  SHADER_MODEL_6_5 = 0x60005,
  SHADER_MODEL_6_6 = 0x60006,
  SHADER_MODEL_6_7 = 0x60007,
  SHADER_MODEL_6_8 = 0x60008
};

/* Versions before 1.4 are refused. NO_DXIL_VALIDATION stands for 1.8. */
enum dxil_validator_version {
  NO_DXIL_VALIDATION = 0,
  DXIL_VALIDATOR_1_0 = 0x10000,
  DXIL_VALIDATOR_1_1 = 0x10001,
  DXIL_VALIDATOR_1_2 = 0x10002,
  DXIL_VALIDATOR_1_3 = 0x10003,
  DXIL_VALIDATOR_1_4 = 0x10004,
  DXIL_VALIDATOR_1_5 = 0x10005,
  DXIL_VALIDATOR_1_6 = 0x10006,
  DXIL_VALIDATOR_1_7 = 0x10007,
  DXIL_VALIDATOR_1_8 = 0x10008
};

struct dxil_spirv_runtime_conf {
  struct {
    uint32_t register_space;
    uint32_t base_shader_register;
  } runtime_data_cbv;
  struct {
    uint32_t register_space;
    uint32_t base_shader_register;
  } push_constant_cbv;
  /* Nothing is added to these ids, so they need no runtime data. */
  bool zero_based_vertex_instance_id;
  bool zero_based_compute_workgroup_id;
  struct {
    enum dxil_spirv_yz_flip_mode mode;
    uint16_t y_mask;
    uint16_t z_mask;
  } yz_flip;
  /* Storage images that are declared read-only become SRVs. */
  bool declared_read_only_images_as_srvs;
  /* Storage images and buffers that are never written count as declared read-only. */
  bool inferred_read_only_images_as_srvs;
  bool force_sample_rate_shading;
  /* The view index comes from the runtime data. */
  bool lower_view_index;
  /* The view index is also the render target's layer. */
  bool lower_view_index_to_rt_layer;
  /* The container has this model, or 6.N for validator 1.N if that is lower. */
  enum dxil_shader_model shader_model_max;
};

struct dxil_spirv_debug_options {
  /* Sends dxilc's shader IR to the logger. */
  bool dump_nir;
};

typedef void (*dxil_spirv_msg_callback)(void *priv, const char *msg);

/* Gets each error and warning, with a newline at its end, on the calling thread. */
struct dxil_spirv_logger {
  void *priv;
  dxil_spirv_msg_callback log;
};

/* Compiles one entry point; a null name takes the only one of that stage. debug_options and logger
 * may be null. On failure it returns false and leaves out_dxil empty. Any number of threads may
 * call it at once. */
bool spirv_to_dxil(const uint32_t *words, size_t word_count,
                   struct dxil_spirv_specialization *specializations,
                   unsigned int num_specializations, dxil_spirv_shader_stage stage,
                   const char *entry_point_name, enum dxil_validator_version validator_version_max,
                   const struct dxil_spirv_debug_options *debug_options,
                   const struct dxil_spirv_runtime_conf *conf,
                   const struct dxil_spirv_logger *logger, struct dxil_spirv_object *out_dxil);

/* Frees the container and empties the object. Takes null, and an object that is empty. */
void spirv_to_dxil_free(struct dxil_spirv_object *dxil);

/* A number that changes with each release of the library, for the keys of caches. */
uint64_t spirv_to_dxil_get_version(void);

#ifdef __cplusplus
}
#endif

#endif
