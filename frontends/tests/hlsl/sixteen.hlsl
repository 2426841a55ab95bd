// check -T cs_6_2 -enable-16bit-types
struct Record { half a; float b; uint16_t3 c; };
cbuffer Halves { half d; half3 e; float16_t2 f; int16_t g; float32_t h; half i[2]; half j; half2x2 k; half l; };
RWStructuredBuffer<Record> records;

[numthreads(1, 1, 1)]
void main() { records[0].a = d + l; }
