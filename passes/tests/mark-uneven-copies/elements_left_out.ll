; INTERFACE: {'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [1, 1, 1]}}],
; INTERFACE:  'resources': [{'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': {'uniforms': {'size': 20}}}]}
; CHECK: store float 0.0
define void @main() {
entry:
  %sparse = alloca [3 x float]
  %row = call {float, float, float, float} @shader.uniform.row.f32(i32 0, i32 0, i1 false, i32 0)
  %x = extractvalue {float, float, float, float} %row, 0
  %w = extractvalue {float, float, float, float} %row, 3
  %a0 = getelementptr [3 x float], ptr %sparse, i32 0, i32 0
  %a2 = getelementptr [3 x float], ptr %sparse, i32 0, i32 2
  store float %x, ptr %a0
  store float %w, ptr %a2
  ret void
}
