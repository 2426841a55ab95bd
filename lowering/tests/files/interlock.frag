#version 460
#extension GL_ARB_fragment_shader_interlock : require
// An interlock orders what may be written, and nothing else.
// CHECK: 'name':'weights'
// CHECK-SAME: 'rasterizer_ordered':false
// CHECK-SAME: 'name':'total'{{.*}}'rasterizer_ordered':true
layout(pixel_interlock_ordered) in;
layout(binding = 0) readonly buffer Weights { float weight; } weights;
layout(binding = 1) coherent buffer Total { float sum; } total;
void main() {
    float weight = weights.weight;
    beginInvocationInterlockARB();
    total.sum += weight;
    endInvocationInterlockARB();
}
