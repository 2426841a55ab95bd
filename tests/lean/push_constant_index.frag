// operations: 95
// One test for each bit of the index.
#version 460
layout(push_constant) uniform Push { float weights[64]; };
layout(location = 0) flat in int index;
layout(location = 0) out float weight;
void main() { weight = weights[index]; }
