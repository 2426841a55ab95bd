#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
// The constant takes away the first sum's way back into its loop, so it gets one that is never taken.
// Each round passes the second sum, which needs none.
// CHECK: call i32 @shader.wave.sum
// CHECK: call i1 @shader.opaque.true
// CHECK-NOT: call i1 @shader.opaque.true
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool stops_early = true;
layout(binding = 0) buffer Data { uint data[]; };
void main() {
    uint lane = gl_LocalInvocationIndex;
    for (uint i = 0u; i < 4u; i++) {
        if (data[lane] == i) {
            data[lane] = subgroupAdd(1u);
            if (stops_early) break;
        }
        if (subgroupAdd(i) > 20u) break;
    }
}
