; INTERFACE: {'entries': [{'name': 'main', 'stage': 'tessellation_control', 'modes': {'tessellation': {'domain': 'triangles',
; INTERFACE:   'spacing': 'equal', 'clockwise': true, 'point_mode': false, 'input_points': 3, 'output_points': 3, 'patch_function': 'patch'}},
; INTERFACE:  'varyings': [
; INTERFACE:   {'direction': 'input', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'rate': 'patch', 'meaning': {'location': 1}, 'scalar': 'f32', 'components': 2},
; INTERFACE:   {'direction': 'output', 'rate': 'patch', 'meaning': 'outer_tessellation', 'scalar': 'f32', 'components': 4}]}]}

; A factor is a row. A triangle has no fourth one, and its missing inner factor is added.
; CHECK-LABEL: define void @patch
; CHECK: @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 0.0
; CHECK: [[X:%.*]] = call float @dx.op.loadOutputControlPoint.f32
; CHECK-NEXT: @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 2, i8 0, float [[X]])
; CHECK-NEXT: @dx.op.storePatchConstant.f32(i32 106, i32 2, i32 0, i8 1, float [[X]])
define void @main() {
  %point = call i32 @shader.control.point()
  %x = call float @shader.input.f32(i32 0, i32 0, i32 %point)
  call void @shader.output.f32(i32 1, i32 0, float %x, i32 undef)
  ret void
}
define void @patch() {
  %x = call float @shader.output.of.vertex.f32(i32 1, i32 0, i32 1)
  call void @shader.output.f32(i32 3, i32 2, float %x, i32 undef)
  call void @shader.output.f32(i32 3, i32 3, float %x, i32 undef)
  call void @shader.output.f32(i32 2, i32 1, float %x, i32 undef)
  ret void
}
