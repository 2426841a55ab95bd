#version 450
#include <light.glsl>

layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(vec3(diffuse(normal)), 1.0);
}
