#version 460
// Variables, arguments and calls leave nothing behind, and only a value that is read gets a phi.
// CHECK-NOT: alloca
// CHECK-COUNT-1: call {{.*}} @shader.input.f32
// CHECK-NOT: call {{.*}} @shader.input.f32
// CHECK: phi float
// CHECK-NOT: phi
// CHECK: call void @shader.output.f32
layout(location = 0) in float given;
layout(location = 0) out float result;
void square(inout float x) { x *= x; }
void main() {
    float kept = given;
    if (given > 0.0) {
        float temporary = given;
        square(temporary);
        kept = temporary;
    }
    result = kept;
}
