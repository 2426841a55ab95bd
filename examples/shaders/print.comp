#version 450
#extension GL_EXT_debug_printf : require

layout(local_size_x = 2) in;

void main() {
    uint id = gl_LocalInvocationIndex;
    debugPrintfEXT("thread %u is at %.1v2f", id, vec2(id, 0.5));
}
