/* Uses the API of Mesa 24.1. The same binary runs against Mesa's library and against ours. With an
 * argument it also tries mistakes, which would end the process in Mesa. */

#include "24.1/spirv_to_dxil.h"
#include "support.h"

#include <string.h>

static module spirv;
static char logged[256];

static void remember(void *buffer, const char *message) {
  (void)snprintf(buffer, sizeof logged, "%s", message);
}

static bool compile(dxil_spirv_shader_stage stage, const struct dxil_spirv_runtime_conf *conf,
                    struct dxil_spirv_object *object) {
  struct dxil_spirv_specialization factor = {.id = 0, .value = {.f32 = 7.0f}};
  const struct dxil_spirv_debug_options debug = {.dump_nir = false};
  const struct dxil_spirv_logger logger = {.priv = logged, .log = remember};
  return spirv_to_dxil(spirv.words, spirv.count, &factor, 1, stage, "main", DXIL_VALIDATOR_1_5,
                       &debug, conf, &logger, object);
}

static void save(const char *path, dxil_spirv_shader_stage stage,
                 const struct dxil_spirv_runtime_conf *conf) {
  struct dxil_spirv_object object;
  CHECK(compile(stage, conf, &object));
  printf("%s %d\n", path, object.metadata.requires_runtime_data);
  write_file(path, object.binary.buffer, object.binary.size);
  spirv_to_dxil_free(&object);
}

int main(int argc, char **argv) {
  (void)argv;
  const struct dxil_spirv_runtime_conf plain = {.runtime_data_cbv = {9, 4},
                                                .push_constant_cbv = {8, 3},
                                                .shader_model_max = SHADER_MODEL_6_7};
  struct dxil_spirv_runtime_conf conf = plain;
  read_module("vert.spv", &spirv);
  save("vert.dxil", DXIL_SPIRV_SHADER_VERTEX, &conf);
  conf.zero_based_vertex_instance_id = true;
  conf.yz_flip.mode = DXIL_SPIRV_Y_FLIP_UNCONDITIONAL;
  conf.yz_flip.y_mask = 1;
  save("vert-flipped.dxil", DXIL_SPIRV_SHADER_VERTEX, &conf);
  conf.yz_flip.mode = DXIL_SPIRV_YZ_FLIP_CONDITIONAL;
  conf.yz_flip.y_mask = 0;
  save("vert-conditional.dxil", DXIL_SPIRV_SHADER_VERTEX, &conf);

  conf = plain;
  read_module("frag.spv", &spirv);
  save("frag.dxil", DXIL_SPIRV_SHADER_FRAGMENT, &conf);
  conf.declared_read_only_images_as_srvs = true;
  save("frag-declared.dxil", DXIL_SPIRV_SHADER_FRAGMENT, &conf);
  conf.inferred_read_only_images_as_srvs = true;
  save("frag-inferred.dxil", DXIL_SPIRV_SHADER_FRAGMENT, &conf);

  read_module("comp.spv", &spirv);
  save("comp.dxil", DXIL_SPIRV_SHADER_COMPUTE, &plain);

  struct dxil_spirv_object object;
  CHECK(!compile(DXIL_SPIRV_SHADER_KERNEL, &plain, &object));
  if (argc > 1) {
    CHECK(!compile(DXIL_SPIRV_SHADER_COMPUTE, NULL, &object) && strstr(logged, "conf"));
    conf.shader_model_max = SHADER_MODEL_6_0;
    CHECK(!compile(DXIL_SPIRV_SHADER_VERTEX, &conf, &object) && strstr(logged, "entry"));
  }
  return 0;
}
