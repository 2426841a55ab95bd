; INTERFACE: {'entries': [{'name': 'main', 'stage': 'vertex', 'varyings': [
; INTERFACE:   {'direction': 'input', 'meaning': {'location': 3}, 'scalar': 'f32', 'components': 3},
; INTERFACE:   {'direction': 'input', 'meaning': 'vertex_id', 'scalar': 'i32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'meaning': 'clip_distance', 'scalar': 'f32', 'components': 5},
; INTERFACE:   {'direction': 'output', 'meaning': 'cull_distance', 'scalar': 'f32', 'components': 2},
; INTERFACE:   {'direction': 'output', 'meaning': 'layer', 'scalar': 'i32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 4},
; INTERFACE:   {'direction': 'output', 'meaning': 'position', 'scalar': 'f32', 'components': 4}]}]}

; Every part of an output gets a store, and the fifth clip distance lies in a second element.
; CHECK-COUNT-14: @dx.op.storeOutput.f32({{.*}}, float 0.0
; CHECK: [[X:%.*]] = call float @dx.op.loadInput.f32
; CHECK: @dx.op.storeOutput.f32(i32 5, i32 3, i32 0, i8 0, float [[X]])
define void @main() {
  %x = call float @shader.input.f32(i32 0, i32 0, i32 undef)
  %id = call i32 @shader.input.i32(i32 1, i32 0, i32 undef)
  call void @shader.output.f32(i32 2, i32 4, float %x, i32 undef)
  call void @shader.output.i32(i32 4, i32 0, i32 %id, i32 undef)
  ret void
}
