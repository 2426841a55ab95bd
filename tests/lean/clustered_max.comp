// operations: 66
// Three reads of other lanes, and one word of the ballot.
#version 460
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { vec4 data[]; };
void main() { data[gl_GlobalInvocationID.x] = subgroupClusteredMax(data[gl_GlobalInvocationID.x], 4); }
