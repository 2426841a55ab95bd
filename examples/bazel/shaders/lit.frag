#version 450
#include "light.glsl"

layout(binding = 0) uniform Lights { vec4 directions[LIGHTS]; };
layout(binding = 1) uniform sampler2DArray layers;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float light = 0.0;
    for (int i = 0; i < LIGHTS; i++) light += diffuse(normal, directions[i].xyz);
    color = vec4(floor(light * BANDS) / BANDS);
    for (int i = 0; i < LAYERS; i++) color *= texture(layers, vec3(uv, i));
}
