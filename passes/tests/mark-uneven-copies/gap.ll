; INTERFACE: {'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [1, 1, 1]}}],
; INTERFACE:  'resources': [{'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': {'uniforms': {'size': 20}}}]}
; CHECK: [[FIRST:%.*]] = getelementptr [3 x float], ptr %uneven, i32 0, i32 0
; CHECK-NEXT: store float 0.0{{.*}}, ptr [[FIRST]]
; CHECK-NOT: store float 0.0
define void @main() {
entry:
  %uneven = alloca [3 x float]
  %even = alloca [3 x float]
  %row = call {float, float, float, float} @shader.uniform.row.f32(i32 0, i32 0, i1 false, i32 0)
  %x = extractvalue {float, float, float, float} %row, 0
  %y = extractvalue {float, float, float, float} %row, 1
  %z = extractvalue {float, float, float, float} %row, 2
  %w = extractvalue {float, float, float, float} %row, 3
  %a0 = getelementptr [3 x float], ptr %uneven, i32 0, i32 0
  %a1 = getelementptr [3 x float], ptr %uneven, i32 0, i32 1
  %a2 = getelementptr [3 x float], ptr %uneven, i32 0, i32 2
  store float %x, ptr %a0
  store float %y, ptr %a1
  store float %w, ptr %a2
  %b0 = getelementptr [3 x float], ptr %even, i32 0, i32 0
  %b1 = getelementptr [3 x float], ptr %even, i32 0, i32 1
  %b2 = getelementptr [3 x float], ptr %even, i32 0, i32 2
  store float %x, ptr %b0
  store float %y, ptr %b1
  store float %z, ptr %b2
  ret void
}
