// dxc: -T gs_6_0 -E strips
// dxc: -T gs_6_1 -E streams
// dxc: -T gs_6_1 -E streams -validator-version 1.6

struct Corner { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Layered { Corner corner; uint layer : SV_RenderTargetArrayIndex; uint id : SV_PrimitiveID; };
struct Spark { float3 speed[2] : TEXCOORD; };

[maxvertexcount(6)] [instance(3)]
void strips(triangleadj Corner corners[6], uint id : SV_PrimitiveID, uint instance : SV_GSInstanceID,
            inout TriangleStream<Layered> strip) {
    for (uint index = 0; index < 6; index += 2) {
        Layered vertex = { corners[index], instance, id };
        strip.Append(vertex);
    }
}

#if __SHADER_TARGET_MINOR >= 1
[maxvertexcount(2)]
void streams(point Corner corners[1], uint view : SV_ViewID, inout PointStream<Corner> drawn, inout PointStream<Spark> kept) {
    Spark spark = { corners[0].uv, view, corners[0].position.xyz };
    drawn.Append(corners[0]);
    kept.Append(spark);
}
#endif
