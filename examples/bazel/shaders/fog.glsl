float fog(float depth) {
    return 1.0 - exp(-depth * DENSITY);
}
