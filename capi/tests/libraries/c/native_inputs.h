/* The part of native.c that tries the inputs other than one SPIR-V module. */

static const char IR[] = "@tint = external addrspace(4) constant <4 x float>, section \"location=2\"\n"
                         "@color = external addrspace(5) global <4 x float>, section \"location=0\"\n"
                         "define void @main() section \"shader.1 fragment\" {\n"
                         "  %tint = load <4 x float>, ptr addrspace(4) @tint\n"
                         "  %lit = fdiv <4 x float> %tint, splat (float 3.0)\n"
                         "  store <4 x float> %lit, ptr addrspace(5) @color\n"
                         "  ret void\n"
                         "}\n";

static void count_prints(void *user, const char *pass, const char *text) {
  CHECK(strcmp(pass, "legalize") == 0 && strstr(text, "fdiv"));
  ++*(int *)user;
}

static void compile_ir(void) {
  int prints = 0;
  dxilc_options options = {.size = sizeof options, .print_after = "legalize", .print = count_prints, .print_user = &prints};
  dxilc_shader *shader;
  dxilc_blob *blob;
  CHECK(dxilc_compile_ir(compiler, IR, strlen(IR), &options, &shader, NULL) == DXILC_OK && prints == 1);
  CHECK(dxilc_emit_ir(compiler, IR, strlen(IR), NULL, DXILC_FORM_LEGAL, &blob, NULL) == DXILC_OK);
  expect_text(blob, "@shader.input");
  CHECK(dxilc_shader_listing(shader, &blob, NULL) == DXILC_OK);
  expect_text(blob, "@dx.op.loadInput");
  const dxilc_shader_info info = info_of(shader);
  CHECK(dxilc_emit_dxil(compiler, info.container, info.container_size, NULL, DXILC_FORM_SHADER_IR, &blob, NULL) == DXILC_OK);
  expect_text(blob, "@shader.input");
  save_and_destroy("ir.dxil", shader);

  CHECK(dxilc_compile_ir(compiler, "\n  nonsense", 11, NULL, &shader, &blob) == DXILC_INVALID_INPUT);
  const dxilc_diagnostic why = diagnostic_of(blob);
  CHECK(why.line == 2 && why.column == 3 && why.input == -1);
  dxilc_blob_destroy(blob);
  options.print = NULL;
  CHECK(dxilc_compile_ir(compiler, IR, strlen(IR), &options, &shader, NULL) == DXILC_INVALID_ARGUMENT);
}

static void run_passes(int has_pipelines) {
  const dxilc_status status = has_pipelines ? DXILC_OK : DXILC_UNSUPPORTED;
  dxilc_options options = {.size = sizeof options, .passes = "default<O3>"};
  dxilc_blob *text, *error;
  CHECK(dxilc_emit_ir(compiler, IR, strlen(IR), &options, DXILC_FORM_DXIL, &text, &error) == status);
  expect_text(has_pipelines ? text : error, has_pipelines ? "@dx.op.loadInput" : "`pipelines`");
  CHECK(dxilc_run_passes(compiler, IR, strlen(IR), NULL, "instcombine,lower-ops", &text, &error) == status);
  expect_text(has_pipelines ? text : error, has_pipelines ? "@dx.op.loadInput" : "`pipelines`");
  options.passes = "no-such-pass";
  CHECK(dxilc_emit_ir(compiler, IR, strlen(IR), &options, DXILC_FORM_DXIL, &text, &error) != DXILC_OK);
  expect_text(error, has_pipelines ? "no-such-pass" : "`pipelines`");
}

static void add_ops(void) {
  static module file;
  read_module("printf.td", &file);
  dxilc_ops *ops;
  dxilc_blob *blob;
  CHECK(dxilc_ops_create(&ops, NULL) == DXILC_OK);
  CHECK(dxilc_ops_add(ops, "bad.td", "\n\ndef A : Missing;", &blob) == DXILC_INVALID_INPUT);
  CHECK(strcmp(diagnostic_of(blob).file, "bad.td") == 0 && diagnostic_of(blob).line == 3);
  dxilc_blob_destroy(blob);

  const dxilc_options options = {.size = sizeof options, .flags = DXILC_PRINTF_OP, .ops = ops};
  dxilc_shader *shader;
  read_module("prints.spv", &spirv);
  CHECK(dxilc_compile(compiler, spirv.words, spirv.count, &options, &shader, NULL) == DXILC_INVALID_ARGUMENT);
  CHECK(dxilc_ops_add(ops, "printf.td", (const char *)file.words, NULL) == DXILC_OK);
  shader = compile("prints.spv", &options);
  dxilc_ops_destroy(ops);
  CHECK(dxilc_shader_listing(shader, &blob, NULL) == DXILC_OK);
  expect_text(blob, "@dx.op.debugPrintfBegin");
  dxilc_diagnostic warning = {.size = sizeof warning};
  CHECK(dxilc_shader_get_diagnostic(shader, 0, &warning, NULL) == DXILC_OK);
  CHECK(warning.severity == DXILC_SEVERITY_WARNING && strstr(warning.message, "experimental"));
  dxilc_shader_destroy(shader);
}

static void make_library(void) {
  static module compute;
  read_module("comp.spv", &compute);
  read_module("rmiss.spv", &spirv);
  dxilc_library_module modules[] = {{"sky", spirv.words, spirv.count, NULL}, {NULL, spirv.words, spirv.count, NULL}};
  dxilc_shader *shader;
  dxilc_blob *blob;
  CHECK(dxilc_library(compiler, modules, 2, &shader, NULL) == DXILC_OK && info_of(shader).entry_point_count == 2);
  dxilc_entry_point entry = {.size = sizeof entry};
  CHECK(dxilc_shader_get_entry_point(shader, 1, &entry, NULL) == DXILC_OK);
  CHECK(entry.stage == DXILC_STAGE_MISS && strcmp(entry.name, "main") == 0);
  save_and_destroy("library.dxil", shader);
  CHECK(dxilc_emit_library(compiler, modules, 2, DXILC_FORM_OPTIMIZED, &blob, NULL) == DXILC_OK);
  expect_text(blob, "@sky(");

  modules[1] = (dxilc_library_module){"wrong", compute.words, compute.count, NULL};
  CHECK(dxilc_library(compiler, modules, 2, &shader, &blob) == DXILC_INVALID_INPUT && diagnostic_of(blob).input == 1);
  dxilc_blob_destroy(blob);
  modules[0].options = &(dxilc_options){.size = sizeof(dxilc_options), .shader_model = DXILC_VERSION(6, 0)};
  CHECK(dxilc_library(compiler, modules, 1, &shader, &blob) == DXILC_NEEDS_SHADER_MODEL);
  CHECK(diagnostic_of(blob).needed_shader_model == DXILC_VERSION(6, 3));
  dxilc_blob_destroy(blob);
}
