/* Uses dxilc's own API. */

#include "dxilc.h"
#include "support.h"

#include <string.h>

static module spirv;
static dxilc_compiler *compiler;

static dxilc_shader *compile(const char *path, const dxilc_options *options) {
  dxilc_shader *shader;
  dxilc_blob *error;
  read_module(path, &spirv);
  if (dxilc_compile(compiler, spirv.words, spirv.count, options, &shader, &error) != DXILC_OK) {
    check(0, dxilc_blob_data(error, NULL), __LINE__);
  }
  CHECK(error == NULL);
  return shader;
}

static dxilc_shader_info info_of(const dxilc_shader *shader) {
  dxilc_shader_info info = {.size = sizeof info};
  CHECK(dxilc_shader_get_info(shader, &info, NULL) == DXILC_OK);
  return info;
}

static void save_and_destroy(const char *path, dxilc_shader *shader) {
  dxilc_shader_info info = info_of(shader);
  write_file(path, info.container, info.container_size);
  dxilc_shader_destroy(shader);
}

static void expect_text(dxilc_blob *blob, const char *part) {
  CHECK(blob);
  check(strstr(dxilc_blob_data(blob, NULL), part) != NULL, dxilc_blob_data(blob, NULL), __LINE__);
  dxilc_blob_destroy(blob);
}

static dxilc_diagnostic diagnostic_of(const dxilc_blob *error) {
  dxilc_diagnostic diagnostic = {.size = sizeof diagnostic};
  CHECK(dxilc_error_get_diagnostic(error, &diagnostic, NULL) == DXILC_OK);
  CHECK(diagnostic.severity == DXILC_SEVERITY_ERROR && strstr(dxilc_blob_data(error, NULL), diagnostic.message));
  return diagnostic;
}

#include "native_inputs.h"
#include "native_reports.h"

static void build_pipeline(void) {
  const dxilc_mapping mapping = {.set = 0, .binding = 1, .register_class = DXILC_CLASS_SAMPLER, .to = {6, 5}};
  const dxilc_shift shift = {.register_class = DXILC_CLASS_SRV, .set = DXILC_ALL_SETS, .by = 10};
  const dxilc_register push_constants = {8, 3}, runtime_data = {9, 4};
  const dxilc_options options = {.size = sizeof options,
                                 .entry_point = "main",
                                 .shader_model = DXILC_VERSION(6, 2),
                                 .flags = DXILC_DECLARED_READ_ONLY_AS_SRV,
                                 .flip_y = DXILC_FLIP_ALWAYS,
                                 .mappings = &mapping,
                                 .mapping_count = 1,
                                 .shifts = &shift,
                                 .shift_count = 1,
                                 .push_constants = &push_constants,
                                 .runtime_data = &runtime_data,
                                 .vertex_semantic = "LOC"};
  dxilc_shader *stages[] = {compile("vert.spv", &options), compile("frag.spv", &options)};

  dxilc_shader_info info = info_of(stages[0]);
  CHECK(info.stage == DXILC_STAGE_VERTEX && info.shader_model == DXILC_VERSION(6, 2));
  CHECK(info.requires_runtime_data && info.resource_count == 1 && info.warnings[0] == '\0');
  dxilc_resource resource = {.size = sizeof resource};
  CHECK(dxilc_shader_get_resource(stages[0], 0, &resource, NULL) == DXILC_OK);
  CHECK(resource.origin == DXILC_ORIGIN_RUNTIME_DATA && resource.register_class == DXILC_CLASS_CBV);
  CHECK(resource.first.space == 9 && resource.first.index == 4 && resource.count == 1);
  CHECK(dxilc_shader_get_resource(stages[0], 1, &resource, NULL) == DXILC_INVALID_ARGUMENT);

  dxilc_blob *blob;
  CHECK(dxilc_shader_reflect(stages[0], &blob, NULL) == DXILC_OK);
  expect_text(blob, "\"semantic\": \"LOC\"");
  CHECK(dxilc_root_signature(stages, 2, 1, &blob, NULL) == DXILC_OK);
  expect_text(blob, "DXBC");
  CHECK(info_of(stages[0]).container_size > info.container_size);
  save_and_destroy("vert.dxil", stages[0]);
  save_and_destroy("frag.dxil", stages[1]);
}

static void link_stages(void) {
  static module vertex;
  read_module("linked.spv", &vertex);
  read_module("frag.spv", &spirv);
  dxilc_link_stage stages[] = {{spirv.words, spirv.count, NULL}, {vertex.words, vertex.count, NULL}};
  dxilc_shader *shaders[2];
  CHECK(dxilc_link(compiler, stages, 2, shaders, NULL) == DXILC_OK);
  CHECK(info_of(shaders[0]).stage == DXILC_STAGE_FRAGMENT);
  dxilc_shader_destroy(shaders[0]);
  save_and_destroy("linked.dxil", shaders[1]);

  dxilc_blob *texts[2];
  stages[1].options = &(dxilc_options){.size = sizeof(dxilc_options), .flags = DXILC_STREAM_OUTPUT};
  CHECK(dxilc_emit_linked(compiler, stages, 2, DXILC_FORM_DXIL, texts, NULL) == DXILC_OK);
  expect_text(texts[0], "SV_Target");
  expect_text(texts[1], "TEXCOORD");

  dxilc_blob *error;
  stages[1] = stages[0];
  CHECK(dxilc_link(compiler, stages, 2, shaders, &error) == DXILC_INVALID_INPUT);
  CHECK(shaders[0] == NULL && shaders[1] == NULL);
  expect_text(error, "stage 1: ");
}

static void keep_printf(void) {
  const dxilc_register buffer = {7, 2};
  const dxilc_options options = {.size = sizeof options, .flags = DXILC_PRINTF_BUFFER, .printf_buffer = &buffer};
  dxilc_shader *shader = compile("prints.spv", &options);
  dxilc_blob *table;
  CHECK(dxilc_shader_printf_table(shader, &table, NULL) == DXILC_OK);
  decode_printf(dxilc_blob_data(table, NULL));
  expect_text(table, "hello");
  save_and_destroy("prints.dxil", shader);
}

static void require_a_wave_size(void) {
  save_and_destroy("waves.dxil", compile("comp.spv", &(dxilc_options){.size = sizeof(dxilc_options), .wave_size = 64}));
}

static void omit_workarounds(void) {
  const dxilc_options options = {.size = sizeof options, .optimization = DXILC_O0, .flags = DXILC_NO_WORKAROUNDS};
  save_and_destroy("negation.dxil", compile("negation.spv", &options));
}

static void patch_constants(void) {
  const dxilc_options options = {.size = sizeof options, .flags = DXILC_PATCHABLE};
  dxilc_shader *shader = compile("comp.spv", &options);
  dxilc_blob *json;
  dxilc_patch_table *table;
  CHECK(dxilc_shader_patch_table(shader, &json, NULL) == DXILC_OK);
  CHECK(dxilc_patch_table_create(dxilc_blob_data(json, NULL), &table, NULL) == DXILC_OK);

  static char copy[8192];
  dxilc_shader_info info = info_of(shader);
  CHECK(info.workgroup_size[0] == 4 && info.container_size <= sizeof copy);
  memcpy(copy, info.container, info.container_size);
  const dxilc_specialization seven = {.id = 0, .bits = 0x40e00000};
  CHECK(dxilc_patch(table, copy, info.container_size, &seven, 1, NULL) == DXILC_OK);
  CHECK(dxilc_patch(table, copy, 12, &seven, 1, NULL) == DXILC_INVALID_INPUT);
  CHECK(dxilc_patch(table, NULL, info.container_size, &seven, 1, NULL) == DXILC_INVALID_ARGUMENT);
  write_file("comp.dxil", copy, info.container_size);

  dxilc_patch_table_destroy(table);
  dxilc_blob_destroy(json);
  dxilc_shader_destroy(shader);
}

static void compile_again(void) {
  dxilc_shader *first = compile("frag.spv", NULL), *second;
  dxilc_shader_info before = info_of(first);
  const dxilc_options options = {.size = sizeof options, .shader_model = DXILC_VERSION(6, 6)};
  CHECK(dxilc_compile_dxil(compiler, before.container, before.container_size, &options, &second, NULL) == DXILC_OK);
  dxilc_shader_info after = info_of(second);
  CHECK(after.stage == DXILC_STAGE_FRAGMENT && after.shader_model == DXILC_VERSION(6, 6));
  CHECK(after.resource_count == before.resource_count);
  save_and_destroy("again.dxil", second);

  dxilc_blob *error;
  CHECK(dxilc_compile_dxil(compiler, before.container, 99, NULL, &second, &error) == DXILC_INVALID_INPUT);
  expect_text(error, "DXIL");
  CHECK(dxilc_compile_dxil(compiler, NULL, 99, NULL, &second, NULL) == DXILC_INVALID_ARGUMENT);
  dxilc_shader_destroy(first);
}

static void expect_refusal(size_t count, const dxilc_options *options, dxilc_status status, const char *part) {
  dxilc_shader *shader;
  dxilc_blob *error;
  CHECK(dxilc_compile(compiler, spirv.words, count, options, &shader, &error) == status);
  CHECK(shader == NULL);
  CHECK(diagnostic_of(error).message);
  expect_text(error, part);
}

static void make_mistakes(void) {
  expect_refusal(3, NULL, DXILC_INVALID_INPUT, "");
  expect_refusal(spirv.count, &(dxilc_options){.size = 0}, DXILC_INVALID_ARGUMENT, "sizeof");
  const size_t size = sizeof(dxilc_options);
  expect_refusal(spirv.count, &(dxilc_options){.size = size, .stage = 99}, DXILC_INVALID_ARGUMENT, "stage");
  const uint32_t both = DXILC_EMBED_ROOT_SIGNATURE | DXILC_STRIP_ROOT_SIGNATURE;
  expect_refusal(spirv.count, &(dxilc_options){.size = size, .flags = both}, DXILC_INVALID_ARGUMENT, "stripped");
  expect_refusal(spirv.count, &(dxilc_options){.size = size, .flags = DXILC_DXC_PACKING}, DXILC_INVALID_ARGUMENT, "packed");
  expect_refusal(spirv.count, &(dxilc_options){.size = size, .flags = 1U << 31}, DXILC_INVALID_ARGUMENT, "newer");
  expect_refusal(spirv.count, &(dxilc_options){.size = size, .shift_count = 1}, DXILC_INVALID_ARGUMENT, "null");

  struct {
    dxilc_options known;
    uint64_t later;
  } newer = {.known = {.size = sizeof newer}};
  dxilc_shader_destroy(compile("comp.spv", &newer.known));
  newer.later = 1;
  expect_refusal(spirv.count, &newer.known, DXILC_INVALID_ARGUMENT, "newer");

  dxilc_shader *shader = NULL;
  dxilc_blob *blob;
  CHECK(dxilc_compile(NULL, spirv.words, spirv.count, NULL, &shader, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_compile(compiler, NULL, 9, NULL, &shader, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_compile(compiler, spirv.words, spirv.count, NULL, NULL, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_compiler_create(NULL, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_shader_get_info(NULL, NULL, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_shader_reflect(NULL, &blob, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_root_signature(&shader, 1, 0, &blob, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_blob_data(NULL, NULL) == NULL);
  dxilc_shader_destroy(NULL);
}

/* An argument says that the library has the feature `pipelines`. */
int main(int argc, char **argv) {
  (void)argv;
  CHECK(strchr(dxilc_version(), '.'));
  CHECK(dxilc_compiler_create(&compiler, NULL) == DXILC_OK);
  build_pipeline();
  link_stages();
  keep_printf();
  require_a_wave_size();
  omit_workarounds();
  compile_again();
  compile_ir();
  run_passes(argc > 1);
  add_ops();
  make_library();
  read_signatures();
  read_root_bindings();
  ask_for_debug_information();
  find_patch_places();
  pass_the_first_releases_structs();
  patch_constants();
  make_mistakes();

  dxilc_blob *text;
  CHECK(dxilc_emit(compiler, spirv.words, spirv.count, NULL, DXILC_FORM_DXIL, &text, NULL) == DXILC_OK);
  expect_text(text, "dx.op.");
  dxilc_compiler_destroy(compiler);
  return 0;
}
