#version 450
#extension GL_EXT_spirv_intrinsics : require

spirv_instruction(set = "Example.Math", id = 1) vec3 cubeRoot(vec3 value);

layout(local_size_x = 64) in;
layout(binding = 0) buffer Colors { vec3 colors[]; };

void main() {
    colors[gl_GlobalInvocationID.x] = cubeRoot(colors[gl_GlobalInvocationID.x]);
}
