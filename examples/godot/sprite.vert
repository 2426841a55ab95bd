#version 450
#extension GL_ARB_shader_viewport_layer_array : require

layout(constant_id = 0) const float SIZE = 1.0;

layout(set = 0, binding = 0) uniform Canvas { vec2 origin; };
layout(set = 1, binding = 2) restrict readonly buffer Instances { vec4 tints[]; };
layout(set = 2, binding = 0) uniform Lighting { vec4 ambient; };

layout(location = 0) in vec2 corner;
// The fragment shader does not read this, so linking removes it, and set 2 with it.
layout(location = 0) out vec4 light;
layout(location = 3) out vec2 uv;
layout(location = 5) flat out vec4 tint;

void main() {
    light = ambient;
    uv = corner;
    tint = tints[gl_InstanceIndex];
    gl_ViewportIndex = gl_InstanceIndex;
    gl_Position = vec4(origin + corner * SIZE, 0.0, 1.0);
}
