/* The part of native.c that reads what a shader tells as structs. */

static dxilc_element element_of(const dxilc_shader *shader, uint32_t signature, size_t index) {
  dxilc_element element = {.size = sizeof element};
  CHECK(dxilc_shader_get_element(shader, 0, signature, index, &element, NULL) == DXILC_OK);
  return element;
}

static dxilc_resource resource_named(const dxilc_shader *shader, const char *name) {
  dxilc_resource resource = {.size = sizeof resource};
  size_t index = 0;
  do {
    CHECK(dxilc_shader_get_resource(shader, index++, &resource, NULL) == DXILC_OK);
  } while (strcmp(resource.name, name) != 0);
  return resource;
}

static void read_signatures(void) {
  const dxilc_options options = {.size = sizeof options, .flags = DXILC_RECORD_TIMINGS | DXILC_RECORD_REMARKS};
  dxilc_shader *shader = compile("reports.spv", &options);
  dxilc_entry_point entry = {.size = sizeof entry};
  CHECK(dxilc_shader_get_entry_point(shader, 0, &entry, NULL) == DXILC_OK && entry.stage == DXILC_STAGE_FRAGMENT);
  CHECK(entry.element_counts[DXILC_SIGNATURE_OUTPUT] == 2 && entry.element_counts[DXILC_SIGNATURE_PATCH_OR_PRIMITIVE] == 0);
  dxilc_element element = element_of(shader, DXILC_SIGNATURE_INPUT, 1);
  CHECK(strcmp(element.name, "steps") == 0 && strcmp(element.semantic, "TEXCOORD") == 0);
  CHECK(element.location == 3 && element.semantic_index == 3 && element.mask == 3 && element.scalar == DXILC_SCALAR_INT);
  element = element_of(shader, DXILC_SIGNATURE_OUTPUT, 1);
  CHECK(strcmp(element.semantic, "SV_Depth") == 0 && element.scalar == DXILC_SCALAR_FLOAT);
  CHECK(element.location == DXILC_NONE && element.register_index == DXILC_NONE);
  CHECK(dxilc_shader_get_element(shader, 0, 3, 0, &element, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_shader_get_element(shader, 0, DXILC_SIGNATURE_OUTPUT, 2, &element, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(resource_named(shader, "sky").kind == DXILC_KIND_TEXTURE_3D);

  const dxilc_shader_info info = info_of(shader);
  CHECK(info.validator_version == DXILC_VERSION(1, 8));
  CHECK(info.required_feature_count == 1 && strcmp(info.required_features[0], "wave_ops") == 0);
  dxilc_diagnostic said = {.size = sizeof said};
  CHECK(dxilc_shader_get_diagnostic(shader, 0, &said, NULL) == DXILC_OK);
  CHECK(said.severity == DXILC_SEVERITY_NOTE && strstr(said.message, "helper lanes"));
  CHECK(dxilc_shader_get_diagnostic(shader, info.diagnostic_count - 1, &said, NULL) == DXILC_OK);
  CHECK(said.severity == DXILC_SEVERITY_REMARK);
  dxilc_timing timing = {.size = sizeof timing};
  CHECK(dxilc_shader_get_timing(shader, info.timing_count - 1, &timing, NULL) == DXILC_OK);
  CHECK(strcmp(timing.step, "assemble") == 0 && timing.nanoseconds > 0);
  dxilc_shader_destroy(shader);
}

static void read_root_bindings(void) {
  const uint32_t flags = DXILC_INPUT_ATTACHMENTS_AS_STORAGE | DXILC_STREAM_OUTPUT;
  dxilc_shader *shader = compile("frag.spv", &(dxilc_options){.size = sizeof(dxilc_options), .flags = flags});
  CHECK(resource_named(shader, "earlier").register_class == DXILC_CLASS_UAV);
  size_t count;
  CHECK(dxilc_root_bindings(&shader, 1, NULL, 0, &count, NULL) == DXILC_OK && count == 6);
  dxilc_root_binding found[6] = {0};
  CHECK(dxilc_root_bindings(&shader, 1, found, 5, &count, NULL) == DXILC_OK && count == 6 && found[5].kind == 0);
  CHECK(found[0].kind == DXILC_ROOT_CONSTANTS && found[0].first.space == 30 && found[0].count == 4);
  CHECK(found[2].parameter == 2 && found[2].register_class == DXILC_CLASS_SAMPLER && found[2].first.index == 1);
  CHECK(found[4].parameter == 3 && found[4].kind == DXILC_ROOT_TABLE && found[4].offset == 1 && found[4].first.index == 3);
  CHECK(dxilc_root_bindings(&shader, 1, NULL, 1, &count, NULL) == DXILC_INVALID_ARGUMENT);
  dxilc_shader_destroy(shader);
}

static int holds(const void *bytes, size_t size, const char *part) {
  for (size_t at = 0; at + strlen(part) <= size; at++) {
    if (memcmp((const char *)bytes + at, part, strlen(part)) == 0) return 1;
  }
  return 0;
}

static void ask_for_debug_information(void) {
  const char *const defines[] = {"QUALITY=7"};
  dxilc_options options = {.size = sizeof options,
                           .flags = DXILC_EMBED_DEBUG_INFO | DXILC_DIRECT3D_REFLECTION,
                           .debug_level = DXILC_DEBUG_FULL,
                           .pdb_name = "named.pdb",
                           .defines = defines,
                           .define_count = 1};
  dxilc_shader *shader = compile("reports.spv", &options);
  dxilc_shader_info info = info_of(shader);
  CHECK(strcmp(info.pdb_name, "named.pdb") == 0 && holds(info.pdb, info.pdb_size, "Microsoft C/C++ MSF 7.00"));
  CHECK(holds(info.container, info.container_size, "ILDB") && holds(info.container, info.container_size, "STAT"));
  save_and_destroy("debug.dxil", shader);

  options.flags = DXILC_DIRECT3D_REFLECTION | DXILC_STRIP_REFLECTION;
  options.debug_level = DXILC_DEBUG_NONE;
  shader = compile("reports.spv", &options);
  info = info_of(shader);
  CHECK(!info.pdb && !info.pdb_name && !holds(info.container, info.container_size, "STAT"));
  CHECK(holds(info.direct3d_reflection, info.direct3d_reflection_size, "STAT"));
  dxilc_shader_destroy(shader);
}

/* Reads a constant's field as docs/library.md describes it. */
static uint64_t value_at(const uint8_t *container, uint64_t bit) {
  uint64_t number = 0;
  for (unsigned index = 0; index < 35; index++) {
    const uint64_t at = bit + index + (index / 7);
    number |= (uint64_t)(container[at / 8] >> at % 8 & 1) << index;
  }
  return number / 2;
}

static void find_patch_places(void) {
  dxilc_shader *shader = compile("comp.spv", &(dxilc_options){.size = sizeof(dxilc_options), .flags = DXILC_PATCHABLE});
  /* Embedding a root signature moves them. */
  for (int round = 0; round < 2; round++) {
    dxilc_constant constant = {.size = sizeof constant};
    CHECK(info_of(shader).constant_count == 1 && dxilc_shader_get_constant(shader, 0, &constant, NULL) == DXILC_OK);
    CHECK(strcmp(constant.name, "FACTOR") == 0 && constant.scalar == DXILC_SCALAR_FLOAT && constant.bits == 32);
    CHECK(constant.patchable && constant.value == 0x40000000 && constant.bit_offset_count == 1);
    CHECK(value_at(info_of(shader).container, constant.bit_offsets[0]) == constant.value);
    CHECK(dxilc_root_signature(&shader, 1, 1, NULL, NULL) == DXILC_OK);
  }
  dxilc_shader_destroy(shader);
}

static void collect(void *user, const dxilc_diagnostic *message) {
  char *end = strchr(user, '\0');
  (void)snprintf(end, 32, "%u:%s;", message->line, message->severity == DXILC_SEVERITY_ERROR ? "?" : message->message);
}

static void decode_printf(const char *json) {
  const uint64_t id = strtoull(strchr(strstr(json, "\"id\":") + 5, '"') + 1, NULL, 16);
  /* Two messages, the second of an unknown format, and a third that was dropped. */
  const uint32_t buffer[] = {12, 1, 1, 0, 4, (uint32_t)id, (uint32_t)(id >> 32), 7, 4, 1, 2, 9};
  dxilc_printf_table *table;
  dxilc_printf_summary summary;
  dxilc_blob *stored;
  char log[80] = "";
  CHECK(dxilc_printf_table_create(&table, NULL) == DXILC_OK && dxilc_printf_table_add(table, json, NULL) == DXILC_OK);
  CHECK(dxilc_printf_table_add(table, "{}", NULL) == DXILC_INVALID_INPUT);
  CHECK(dxilc_printf_decode(table, buffer, sizeof buffer, collect, log, &summary, NULL) == DXILC_OK);
  check(strcmp(log, "7:hello;0:?;") == 0, log, __LINE__);
  CHECK(summary.dropped == 1 && summary.needed_bytes == 64);
  CHECK(dxilc_printf_table_to_json(table, &stored, NULL) == DXILC_OK);
  expect_text(stored, json);
  dxilc_printf_table_destroy(table);
}

/* A struct as a program of the first release has it. On the heap, valgrind sees any access past its end. */
static void *first_release(size_t size) {
  size_t *block = calloc(1, size);
  CHECK(block);
  *block = size;
  return block;
}

static void pass_the_first_releases_structs(void) {
  dxilc_options *options = first_release(168);
  dxilc_shader_info *info = first_release(64);
  dxilc_resource *resource = first_release(48);
  options->shader_model = DXILC_VERSION(6, 4);
  dxilc_shader *shader = compile("vert.spv", options);
  CHECK(dxilc_shader_get_info(shader, info, NULL) == DXILC_OK && info->size == 64);
  CHECK(info->shader_model == DXILC_VERSION(6, 4) && info->requires_runtime_data == 1);
  CHECK(dxilc_shader_get_resource(shader, 0, resource, NULL) == DXILC_OK && resource->bytes % 16 == 0 && resource->bytes);
  resource->size = 40;
  CHECK(dxilc_shader_get_resource(shader, 0, resource, NULL) == DXILC_INVALID_ARGUMENT);
  dxilc_shader_destroy(shader);
  free(options);
  free(info);
  free(resource);
}
