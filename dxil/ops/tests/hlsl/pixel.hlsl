// dxc: -T ps_6_1
// dxc: -T ps_6_8
Texture2D colors;
Texture2D<float> depths;
Texture2DMS<float4> samples;
Buffer<float4> typed;
RWTexture2D<float4> image : register(u1);
RWBuffer<uint> words : register(u2);
RWStructuredBuffer<float4> records : register(u3);
SamplerState linearSampler;
SamplerComparisonState shadow;
#if __SHADER_TARGET_MINOR >= 8
Texture2D<uint> bits;
RWTexture2DMS<float4> writableSamples : register(u4);
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback : register(u5);
#endif

float4 main(float2 p : P, nointerpolation float q : Q, uint n : SV_SampleIndex, uint coverage : SV_Coverage,
            uint view : SV_ViewID) : SV_Target {
  uint status, width, height, old;
  float4 sum = colors.Sample(linearSampler, p, 0, 0, status) + coverage + view;
  sum += CheckAccessFullyMapped(status);
  sum += colors.SampleBias(linearSampler, p, q) + colors.SampleLevel(linearSampler, p, q);
  sum += colors.SampleGrad(linearSampler, p, p, p) + colors.Gather(linearSampler, p) + colors.Load(n);
  sum += depths.SampleCmp(shadow, p, q) + depths.SampleCmpLevelZero(shadow, p, q) + depths.GatherCmp(shadow, p, q);
  colors.GetDimensions(width, height);
  sum += width + colors.CalculateLevelOfDetail(linearSampler, p) + typed[n] + records[n];
  sum += samples.GetSamplePosition(n).x + GetRenderTargetSamplePosition(n).x + GetRenderTargetSampleCount();
  sum.xy += ddx_coarse(p) + ddy_coarse(p) + ddx_fine(p) + ddy_fine(p) + GetAttributeAtVertex(q, 1);
  sum.xy += EvaluateAttributeSnapped(p, 1) + EvaluateAttributeAtSample(p, n) + EvaluateAttributeCentroid(p);
  image[n.xx] = sum;
  words[n] = n;
  records[records.IncrementCounter()] = sum;
  InterlockedAdd(words[0], n, old);
  InterlockedCompareExchange(words[1], old, n, old);
  clip(q);
#if __SHADER_TARGET_MINOR >= 8
  Texture2D fromHeap = ResourceDescriptorHeap[n];
  sum += fromHeap.Load(0) + IsHelperLane() + bits.GatherRaw(linearSampler, p);
  sum += depths.SampleCmpLevel(shadow, p, q, q) + depths.SampleCmpBias(shadow, p, q, q);
  sum += depths.SampleCmpGrad(shadow, p, q, p, p);
  writableSamples.sample[n][n.xx] = sum;
  feedback.WriteSamplerFeedback(colors, linearSampler, p);
  feedback.WriteSamplerFeedbackBias(colors, linearSampler, p, q);
  feedback.WriteSamplerFeedbackLevel(colors, linearSampler, p, q);
  feedback.WriteSamplerFeedbackGrad(colors, linearSampler, p, p, p);
#endif
  return sum + old;
}
