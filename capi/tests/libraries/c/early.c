/* Uses the early revision of Mesa's API. */

#include "early/spirv_to_dxil.h"
#include "support.h"

_Static_assert(sizeof(struct dxil_spirv_runtime_conf) == 12, "the early ABI");
_Static_assert(sizeof(struct dxil_spirv_vertex_runtime_data) == 12, "the early ABI");
_Static_assert(sizeof(struct dxil_spirv_compute_runtime_data) == 12, "the early ABI");

static module spirv;
static struct dxil_spirv_runtime_conf conf = {.runtime_data_cbv = {9, 4}};
static struct dxil_spirv_specialization factor = {.id = 0, .value = {.f32 = 7.0f}};

static bool compile(dxil_spirv_shader_stage stage, const char *name, struct dxil_spirv_object *out) {
  return spirv_to_dxil(spirv.words, spirv.count, &factor, 1, stage, name, &conf, out);
}

static void save(const char *path, dxil_spirv_shader_stage stage, bool requires_runtime_data) {
  struct dxil_spirv_object object;
  CHECK(compile(stage, "main", &object));
  CHECK(object.metadata.requires_runtime_data == requires_runtime_data);
  write_file(path, object.binary.buffer, object.binary.size);
  spirv_to_dxil_free(&object);
  spirv_to_dxil_free(&object);
}

int main(void) {
  read_module("vert.spv", &spirv);
  save("vert.dxil", DXIL_SPIRV_SHADER_VERTEX, true);
  conf.zero_based_vertex_instance_id = true;
  save("vert-zero-based.dxil", DXIL_SPIRV_SHADER_VERTEX, false);
  read_module("comp.spv", &spirv);
  save("comp.dxil", DXIL_SPIRV_SHADER_COMPUTE, true);

  struct dxil_spirv_object object;
  CHECK(!compile(DXIL_SPIRV_SHADER_NONE, "main", &object));
  CHECK(!compile(DXIL_SPIRV_SHADER_KERNEL, "main", &object));
  CHECK(!compile(DXIL_SPIRV_SHADER_FRAGMENT, "main", &object));
  CHECK(!compile(DXIL_SPIRV_SHADER_COMPUTE, "other", &object));
  CHECK(!compile(DXIL_SPIRV_SHADER_COMPUTE, "main", NULL));
  CHECK(!spirv_to_dxil(NULL, 9, NULL, 0, DXIL_SPIRV_SHADER_COMPUTE, "main", &conf, &object));
  CHECK(!spirv_to_dxil(spirv.words, spirv.count, NULL, 0, DXIL_SPIRV_SHADER_COMPUTE, "main", NULL, &object));
  spirv.count /= 2;
  CHECK(!compile(DXIL_SPIRV_SHADER_COMPUTE, "main", &object));
  CHECK(object.binary.buffer == NULL);
  spirv_to_dxil_free(NULL);
  CHECK(spirv_to_dxil_get_version() != 0);
  return 0;
}
