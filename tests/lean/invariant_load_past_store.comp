// operations: 22
// in the last loop: 10
// A store to another `restrict` buffer keeps no load in the loop.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) restrict buffer State { uint count; float scales[]; };
layout(binding = 1) restrict buffer Target { float target[]; };
void main() {
    uint id = gl_GlobalInvocationID.x;
    for (uint i = 0u; i < count; i++) target[i * 64u + id] = float(i) * sqrt(scales[id]);
}
