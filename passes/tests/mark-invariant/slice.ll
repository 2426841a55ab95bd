; INTERFACE: {'entries': [{'name': 'main', 'stage': 'vertex', 'varyings': [
; INTERFACE:   {'direction': 'input', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'meaning': 'position', 'scalar': 'f32', 'components': 4, 'invariant': true}]}]}
; CHECK: %stored = fmul float
; CHECK: %root = call float
; CHECK: %other = fadd contract float
define void @main() {
  %memory = alloca float
  %x = call float @shader.input.f32(i32 0, i32 0, i32 undef)
  %stored = fmul contract float %x, %x
  store float %stored, ptr %memory
  %loaded = load float, ptr %memory
  %root = call contract float @llvm.sqrt.f32(float %loaded)
  %other = fadd contract float %root, %x
  call void @shader.output.f32(i32 1, i32 0, float %other, i32 undef)
  call void @shader.output.f32(i32 2, i32 0, float %root, i32 undef)
  ret void
}
