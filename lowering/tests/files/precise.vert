#version 460
// NoContraction leaves an instruction without the flag that lets it be rearranged.
// CHECK: fmul float
// CHECK: fadd float
// CHECK: fsub contract float
layout(location = 0) in vec3 given;
layout(location = 0) out float result;
void main() {
    precise float exact = given.x * given.y + given.z;
    result = exact - given.x;
}
