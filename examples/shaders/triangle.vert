#version 450

layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; } camera;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv_in;
layout(location = 0) out vec2 uv;

void main() {
    uv = uv_in;
    gl_Position = camera.view_projection * vec4(position, 1.0);
}
