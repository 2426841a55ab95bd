// operations: 8
// These are x / 30, x, 0 and x % 10.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
void main() {
    uint id = gl_GlobalInvocationID.x, x = data[id].x;
    data[id] = uvec4(x / 6u / 5u, x / 12u * 12u + x % 12u, (x & 255u) / 1000u, x % 10u % 10u);
}
