#version 460
#extension GL_EXT_nonuniform_qualifier : require
// NonUniform reaches the handle from an index or from a sampled image, and only where it was said.
// CHECK: @shader.sample.f32(i32 0, i32 %{{[0-9]+}}, i1 true, i32 1, i32 0, i1 false
// CHECK: @shader.sample.f32(i32 0, i32 %{{[0-9]+}}, i1 true, i32 1, i32 0, i1 false
// CHECK: @shader.sample.f32(i32 0, i32 %{{[0-9]+}}, i1 false, i32 1, i32 0, i1 false
layout(binding = 0) uniform texture2D pictures[];
layout(set = 1, binding = 0) uniform sampler nearest;
layout(location = 0) flat in ivec3 which;
layout(location = 0) out vec4 colour;
void main() {
    colour = texture(sampler2D(pictures[nonuniformEXT(which.x) + 1], nearest), vec2(0));
    colour += texture(nonuniformEXT(sampler2D(pictures[which.y], nearest)), vec2(0));
    colour += texture(sampler2D(pictures[which.z], nearest), vec2(0));
}
