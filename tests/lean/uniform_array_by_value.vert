// operations: 48
// Four rows are loaded at the index, and nothing is copied.
#version 460
layout(binding = 0) uniform Uniforms { mat4 bones[32]; };
layout(location = 0) in vec4 position;
layout(location = 1) in int bone;

vec4 skin(mat4 palette[32], int index, vec4 p) { return palette[index] * p; }
void main() { gl_Position = skin(bones, bone, position); }
