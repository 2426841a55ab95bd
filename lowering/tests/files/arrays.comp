#version 460
// A constant table is a global, structs of mixed scalars are words, and a local is an array for
// each scalar, whose loads are frozen.
// CHECK-DAG: @table = internal constant [3 x float]
// CHECK-DAG: @shared = external addrspace(3) global [12 x i32]
// CHECK-COUNT-2: alloca [4 x float]
// CHECK: freeze float
struct Mixed { float weight; double wide; };
shared Mixed mixed[4];
layout(binding = 0) buffer Data { uint index; float result; };
const float table[3] = float[](1, 2, 4);
void main() {
    vec2 local[4];
    local[index] = vec2(table[index], mixed[index].weight);
    result = local[index + 1].y;
}
