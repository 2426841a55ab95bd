#version 450
// Each value depends on flushing or on the rounding mode, or raises a trap, while it is folded.
layout(constant_id = 0) const float SMALL = -135.0;
layout(constant_id = 1) const float DENORMAL = 1e-40;
layout(constant_id = 2) const float ZERO = 0.0;
layout(constant_id = 3) const float NEGATIVE = -3.0;
layout(binding = 0) buffer Data { float data[]; };

void main() {
    float x = data[0];
    data[1] = exp2(SMALL);
    data[2] = sqrt(DENORMAL);
    data[3] = x / 3.0;
    data[4] = x * 0.1 * 0.7;
    data[5] = x / ZERO;
    data[6] = log2(ZERO);
    data[7] = sqrt(NEGATIVE);
    data[8] = DENORMAL;
}
