#version 450

layout(push_constant) uniform Checks { float size; float shade; } checks;

layout(location = 0) in vec3 color;
layout(location = 0) out vec4 target;

void main() {
    ivec2 square = ivec2(gl_FragCoord.xy / checks.size);
    bool dark = ((square.x + square.y) & 1) != 0;
    target = vec4(color * (dark ? checks.shade : 1.0), 1.0);
}
