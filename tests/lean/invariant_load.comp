// operations: 27
// in the last loop: 10
// The loads, the sample and their arithmetic come before the loop.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) uniform Uniforms { vec4 tint; uint count; };
layout(binding = 1) readonly buffer Scales { float scales[]; };
layout(binding = 2) writeonly buffer Target { float target[]; };
layout(binding = 3) uniform sampler2D noise;
void main() {
    uint id = gl_GlobalInvocationID.x;
    for (uint i = 0u; i < count; i++)
        target[i * 64u + id] = float(i) * (scales[id] * tint.x + textureLod(noise, tint.zw, 0.0).r);
}
