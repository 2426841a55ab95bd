#version 460
#extension GL_EXT_fragment_shader_barycentric : require
// An input for each vertex is read at that vertex, and declared flat.
// CHECK: call {{.*}} @shader.input.at.vertex.f32(i32 1, i32 1, i8 2)
// CHECK: call {{.*}} @shader.input.f32(i32 2, i32 2, i32 undef)
// CHECK: 'interpolation':'flat'{{.*}}'meaning':'barycentrics'{{.*}}'interpolation':'no_perspective'
layout(location = 0) pervertexEXT in vec2 corners[];
layout(location = 0) out float result;
void main() { result = corners[2].y * gl_BaryCoordNoPerspEXT.z; }
