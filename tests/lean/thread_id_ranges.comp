// operations: 6
// The size of the group decides every test.
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() {
    uvec3 local = gl_LocalInvocationID;
    if (local.x < 8u && local.y < 8u && gl_LocalInvocationIndex < 64u)
        data[gl_LocalInvocationIndex % 64u] = local.x / 8u + min(local.y, 7u) + local.z;
}
