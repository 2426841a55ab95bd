// What C does with pointers to buffers, and with values of every size.

#define GLOBAL __attribute__((address_space(1)))
#define BUFFER(where) GLOBAL __attribute__((section(where)))

struct Point {
  float x, y, z;
};

struct Record {
  unsigned long long twice;
  double half;
  short distance;
  unsigned char tag;
  struct Point point;
};

struct __attribute__((packed)) Text {
  char letters[3];
  unsigned unaligned;
  char last;
};

struct Notes {
  struct Text text;
  unsigned ticket;
};

struct Constants {
  unsigned count, padding[3], tags[4];
};

extern unsigned BUFFER("binding=0") even[];
extern unsigned BUFFER("binding=1") odd[];
extern struct Record BUFFER("binding=2") records[];
extern struct Notes BUFFER("binding=3") notes;
extern const struct Constants __attribute__((address_space(2), section("push_constants"))) constants;
extern const unsigned __attribute__((address_space(4), section("thread_id"))) thread[3];

static const struct Point origin = {0.5F, 1.5F, 2.5F};
static unsigned total;

static unsigned GLOBAL *add_up(unsigned GLOBAL *next, const unsigned GLOBAL *end) {
  while (next != end) {
    total += *next++;
  }
  return next;
}

__attribute__((section("shader.1 compute threads=2"))) void kernel(void) {
  unsigned index = thread[0];
  unsigned GLOBAL *start = index % 2 ? odd : even;
  unsigned GLOBAL *end = add_up(start, start + constants.count);
  *end = total;

  struct Record record = {total * 0x100000001ULL, total / 2.0, (short)(start - end), constants.tags[index], origin};
  records[index] = record;
  notes.text.letters[index] = (char)('a' + index);
  notes.text.unaligned = 0x04030201;
  unsigned expected = 5;
  __atomic_compare_exchange_n(&notes.ticket, &expected, 6, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#ifdef FENCE
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}
