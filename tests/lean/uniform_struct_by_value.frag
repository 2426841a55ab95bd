// operations: 46
// The loop reads the uniform buffer itself.
#version 460
struct Light { vec4 position; vec4 colour; };
struct Scene { Light lights[64]; int count; };
layout(binding = 0) uniform Uniforms { Scene scene; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 colour;

vec4 shade(Scene s, vec3 p) {
    vec4 sum = vec4(0);
    for (int i = 0; i < s.count; i++) sum += s.lights[i].colour / distance(s.lights[i].position.xyz, p);
    return sum;
}
void main() { colour = shade(scene, position); }
