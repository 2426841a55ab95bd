/* What the C test programs share. Each reads SPIR-V files and writes containers for the judges. */

#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(!!(condition), #condition, __LINE__)

static inline void check(int holds, const char *condition, int line) {
  if (!holds) {
    (void)fprintf(stderr, "line %d: %s\n", line, condition);
    exit(1);
  }
}

typedef struct {
  uint32_t words[4096];
  size_t count;
} module;

static inline void read_module(const char *path, module *spirv) {
  FILE *file = fopen(path, "rb");
  CHECK(file);
  spirv->count = fread(spirv->words, 4, sizeof spirv->words / 4, file);
  CHECK(feof(file));
  CHECK(fclose(file) == 0);
}

static inline void write_file(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wb");
  CHECK(file);
  CHECK(fwrite(bytes, 1, size, file) == size);
  CHECK(fclose(file) == 0);
}

#endif
