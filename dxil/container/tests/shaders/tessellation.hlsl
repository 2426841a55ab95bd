// dxc: -T hs_6_0 -E hull -DSHAPE="tri" -DOUTPUT="triangle_cw" -DEDGES=3 -DINSIDES=1
// dxc: -T hs_6_1 -E hull -DSHAPE="quad" -DOUTPUT="point" -DEDGES=4 -DINSIDES=2
// dxc: -T hs_6_0 -E hull -DSHAPE="isoline" -DOUTPUT="line" -DEDGES=2 -DINSIDES=0 -validator-version 1.4
// dxc: -T ds_6_0 -E evaluate -DSHAPE="tri" -DOUTPUT="triangle_cw" -DEDGES=3 -DINSIDES=1
// dxc: -T ds_6_1 -E evaluate -DSHAPE="quad" -DOUTPUT="point" -DEDGES=4 -DINSIDES=2

struct Point { float3 at : POSITION; float2 uv : TEXCOORD; };
struct Patch {
    float edges[EDGES] : SV_TessFactor;
#if INSIDES
    float insides[INSIDES] : SV_InsideTessFactor;
#endif
    float3 middle : MIDDLE;
};

#if __SHADER_TARGET_MINOR >= 1
#define VIEW_INPUT , uint view : SV_ViewID
#else
#define VIEW_INPUT
static const uint view = 0;
#endif

Patch factors(InputPatch<Point, 4> inputs, const OutputPatch<Point, 3> outputs VIEW_INPUT) {
    Patch patch = (Patch)(1 + view);
    patch.middle = inputs[3].at + outputs[1].at;
    return patch;
}

[domain(SHAPE)] [partitioning("fractional_odd")] [outputtopology(OUTPUT)]
[outputcontrolpoints(3)] [patchconstantfunc("factors")] [maxtessfactor(12.5)]
Point hull(InputPatch<Point, 4> inputs, uint id : SV_OutputControlPointID) { return inputs[id]; }

[domain(SHAPE)]
float4 evaluate(Patch patch, const OutputPatch<Point, 3> points, float2 at : SV_DomainLocation,
                out uint viewport : SV_ViewportArrayIndex VIEW_INPUT) : SV_Position {
    viewport = view;
    return float4(points[2].at * at.x + patch.middle, patch.edges[1]);
}
