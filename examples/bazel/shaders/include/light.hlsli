float diffuse(float3 normal, float3 direction) {
    return max(dot(normal, direction), 0.0);
}
