; INTERFACE: {'entries': [{'name': 'main', 'stage': 'tessellation_evaluation', 'modes': {'tessellation': {'domain': 'quads',
; INTERFACE:   'spacing': 'equal', 'clockwise': true, 'point_mode': false, 'input_points': 4, 'output_points': 4, 'patch_function': null}},
; INTERFACE:  'varyings': [
; INTERFACE:   {'direction': 'input', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1},
; INTERFACE:   {'direction': 'input', 'rate': 'patch', 'meaning': {'location': 1}, 'scalar': 'f32', 'components': 2},
; INTERFACE:   {'direction': 'output', 'meaning': 'position', 'scalar': 'f32', 'components': 4}]}]}
; CHECK: @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 3)
; CHECK: @dx.op.loadPatchConstant.f32(i32 104, i32 2, i32 0, i8 1)
define void @main() {
  %x = call float @shader.input.f32(i32 0, i32 0, i32 3)
  %y = call float @shader.input.f32(i32 1, i32 1, i32 undef)
  call void @shader.output.f32(i32 2, i32 0, float %x, i32 undef)
  call void @shader.output.f32(i32 2, i32 1, float %y, i32 undef)
  ret void
}
