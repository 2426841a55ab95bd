#version 460
#extension GL_EXT_shader_atomic_float : require
// A helper lane's compare-exchange may never succeed, so such a lane leaves the loop at once.
// CHECK: [[HELPER:%.*]] = call i1 @shader.is.helper.lane()
// CHECK: [[REAL:%.*]] = xor i1 [[HELPER]], true
// CHECK: @shader.atomic.compare.exchange
// CHECK: [[AGAIN:%.*]] = and i1 %{{.*}}, [[REAL]]
// CHECK: br i1 [[AGAIN]]
layout(binding = 0) buffer Total { float sum; };
void main() {
    atomicAdd(sum, 1.0);
}
