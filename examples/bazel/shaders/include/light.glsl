float diffuse(vec3 normal, vec3 direction) {
    return max(dot(normal, direction), 0.0);
}
