#version 450

layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(push_constant) uniform Material { vec4 tint; } material;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = material.tint * texture(albedo, uv);
}
