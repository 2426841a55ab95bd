// operations: 3
// A product with zero leaves the branches that made its other factor with nothing to decide.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) uniform sampler2D picture;
void main() {
    uint x = data[1];
    float weight = 1.0;
    if (x > 4u) {
        weight = textureLod(picture, vec2(x), 0.0).r;
        if (weight > 0.5) weight = textureLod(picture, vec2(weight), 0.0).g;
    }
    data[0] = floatBitsToUint(weight) * gl_LocalInvocationID.y + (uint(weight) & (x - x));
}
