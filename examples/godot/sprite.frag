#version 450

// Features are bits of one constant, and what follows from them is worked out after patching.
layout(constant_id = 1) const uint FEATURES = 0;
const bool SWAPS_RED_AND_BLUE = (FEATURES >> 30 & 1) != 0;

layout(set = 0, binding = 1) uniform sampler nearest;
layout(set = 1, binding = 0) uniform texture2D picture;
layout(push_constant) uniform Draw { float brightness; };

layout(location = 3) in vec2 uv;
layout(location = 5) flat in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    vec3 texel = texture(sampler2D(picture, nearest), uv).rgb;
    color = vec4((SWAPS_RED_AND_BLUE ? texel.bgr : texel) * brightness, 1.0) * tint;
}
