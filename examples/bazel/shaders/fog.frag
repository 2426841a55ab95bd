#version 450
#include "fog.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = vec4(fog(gl_FragCoord.w));
}
