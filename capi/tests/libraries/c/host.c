/* An engine that loads a library many times, and has floating-point modes of its own. Its argument is the library. */

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for `feenableexcept`
#include "dxilc.h"
#include "early/spirv_to_dxil.h"
#include "support.h"

#include <dlfcn.h>
#include <fenv.h>
#include <malloc.h>
#include <string.h>
#include <xmmintrin.h>

#define CALL(name) (__extension__(__typeof__(&(name))) dlsym(library, #name))

typedef struct {
  char bytes[8192];
} container;

static module spirv;

static void keep(container *out, const void *bytes, size_t size) {
  CHECK(size <= sizeof out->bytes);
  memcpy(out->bytes, bytes, size);
}

static container load_and_compile(const char *path) {
  container out = {{0}};
  void *library = dlopen(path, RTLD_NOW);
  CHECK(library);
  if (CALL(dxilc_compile)) {
    dxilc_compiler *compiler;
    dxilc_shader *shader;
    dxilc_shader_info info = {.size = sizeof info};
    CHECK(CALL(dxilc_compiler_create)(&compiler, NULL) == DXILC_OK);
    CHECK(CALL(dxilc_compile)(compiler, spirv.words, spirv.count, NULL, &shader, NULL) == DXILC_OK);
    CHECK(CALL(dxilc_shader_get_info)(shader, &info, NULL) == DXILC_OK);
    keep(&out, info.container, info.container_size);
    CALL(dxilc_shader_destroy)(shader);
    CALL(dxilc_compiler_destroy)(compiler);
  } else {
    const struct dxil_spirv_runtime_conf conf = {.runtime_data_cbv = {9, 4}};
    struct dxil_spirv_object object;
    CHECK(CALL(spirv_to_dxil)(spirv.words, spirv.count, NULL, 0, DXIL_SPIRV_SHADER_COMPUTE, "main", &conf, &object));
    keep(&out, object.binary.buffer, object.binary.size);
    CALL(spirv_to_dxil_free)(&object);
  }
  CHECK(dlclose(library) == 0);
  CHECK(!dlopen(path, RTLD_NOW | RTLD_NOLOAD));
  return out;
}

static size_t heap_in_use(void) {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

int main(int count, char **arguments) {
  enum { SETTLING_ROUNDS = 12, ROUNDS = 20, FLUSH_TO_ZERO = 0x8040, TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };
  static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  CHECK(count == 2);
  read_module("folds.spv", &spirv);
  const container expected = load_and_compile(arguments[1]);
  size_t settled = 0;
  for (int round = -SETTLING_ROUNDS; round < ROUNDS; ++round) {
    settled = round == 0 ? heap_in_use() : settled;
    CHECK(fesetenv(FE_DFL_ENV) == 0 && fesetround(roundings[round & 3]) == 0);
    _mm_setcsr(_mm_getcsr() | (round & 4 ? FLUSH_TO_ZERO : 0));
    CHECK(feenableexcept(round & 8 ? TRAPS : 0) != -1);
    const unsigned modes = _mm_getcsr();
    const container found = load_and_compile(arguments[1]);
    /* The constructors of LLVM's globals may round, as the library loads. */
    CHECK((_mm_getcsr() & ~_MM_EXCEPT_INEXACT) == (modes & ~_MM_EXCEPT_INEXACT));
    CHECK(fegetround() == roundings[round & 3] && fegetexcept() == (round & 8 ? TRAPS : 0));
    CHECK(memcmp(found.bytes, expected.bytes, sizeof found.bytes) == 0);
  }
  const long growth = ((long)heap_in_use() - (long)settled) / ROUNDS;
  printf("%ld bytes a round\n", growth);
  CHECK(growth <= 64);
  return 0;
}
