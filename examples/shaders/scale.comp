#version 450

layout(local_size_x = 64) in;
layout(constant_id = 0) const float FACTOR = 2.0;

layout(set = 0, binding = 0) readonly buffer Source { float values[]; } source;
layout(set = 0, binding = 1) writeonly buffer Target { float values[]; } target;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < source.values.length()) {
        target.values[index] = FACTOR * source.values[index];
    }
}
