// A compute kernel in C. Each group counts its 64 pixels in workgroup memory, by brightness, and adds
// its counts to the result.
//
//     clang-22 -c -emit-llvm -fconvergent-functions histogram.c -o histogram.bc
//     dxilc histogram.bc -o histogram.dxil

#define BUFFER(where) __attribute__((address_space(1), section(where)))
#define UNIFORM(where) __attribute__((address_space(2), section(where)))
#define SHARED __attribute__((address_space(3)))
#define INPUT(what) __attribute__((address_space(4), section(what)))

enum { BINS = 8, WAIT_FOR_GROUP = 1, GROUP_SHARED = 8 };

struct Pixel {
  unsigned char red, green, blue, alpha;
};

struct Weights {
  float red, green, blue;
};

extern const struct Pixel BUFFER("binding=0") pixels[];
extern unsigned BUFFER("binding=1") histogram[BINS];
extern const struct Weights UNIFORM("binding=2") weights;
extern const unsigned INPUT("thread_id") thread;
extern const unsigned INPUT("thread_index_in_group") lane;
extern unsigned SHARED counts[BINS];

void barrier(unsigned mode) __asm__("shader.barrier");

static float brightness(struct Pixel pixel) {
  return ((float)pixel.red * weights.red) + ((float)pixel.green * weights.green) + ((float)pixel.blue * weights.blue);
}

__attribute__((section("shader.1 compute threads=64"))) void count_pixels(void) {
  if (lane < BINS) {
    counts[lane] = 0;
  }
  barrier(WAIT_FOR_GROUP | GROUP_SHARED);
  unsigned bin = (unsigned)brightness(pixels[thread]) / (256 / BINS);
  __atomic_fetch_add(&counts[bin < BINS ? bin : BINS - 1], 1, __ATOMIC_RELAXED);
  barrier(WAIT_FOR_GROUP | GROUP_SHARED);
  if (lane < BINS) {
    __atomic_fetch_add(&histogram[lane], counts[lane], __ATOMIC_RELAXED);
  }
}
