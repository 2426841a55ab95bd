#include "include/fog.hlsli"

float4 main(float4 color : COLOR, float depth : DEPTH) : SV_Target {
    return lerp(color, 0.5, fog(depth));
}
