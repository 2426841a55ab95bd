// operations: 18
// Four bytes that fill a word are one plain store.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uvec4 source[]; };
layout(binding = 1) buffer Target { u8vec4 target[]; };
void main() { target[gl_GlobalInvocationID.x] = u8vec4(source[gl_GlobalInvocationID.x]); }
