// Shades a hit by its triangle's own normal, with no vertex buffer. It needs dxil-preview-ops.td.
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require

layout(location = 0) rayPayloadInEXT vec3 color;

void main() {
    vec3 corner = gl_HitTriangleVertexPositionsEXT[0];
    vec3 normal = cross(gl_HitTriangleVertexPositionsEXT[1] - corner, gl_HitTriangleVertexPositionsEXT[2] - corner);
    color = normalize(normal) * 0.5 + 0.5;
}
