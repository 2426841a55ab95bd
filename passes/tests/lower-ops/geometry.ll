; INTERFACE: {'entries': [{'name': 'main', 'stage': 'geometry',
; INTERFACE:  'modes': {'geometry': {'input': 'triangles', 'output': 'points', 'max_vertices': 200, 'instances': 2}},
; INTERFACE:  'varyings': [
; INTERFACE:   {'direction': 'input', 'meaning': 'position', 'scalar': 'f32', 'components': 4},
; INTERFACE:   {'direction': 'output', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1, 'stream': 1, 'semantic': ['OTHER', 0]},
; INTERFACE:   {'direction': 'output', 'meaning': 'primitive_id', 'scalar': 'i32', 'components': 1}]}]}
; CHECK: @dx.op.storeOutput.f32(i32 5, i32 2, i32 0, i8 0
; CHECK: @dx.op.emitStream(i32 97, i8 1)
define void @main() {
  %x = call float @shader.input.f32(i32 0, i32 0, i32 2)
  call void @shader.output.f32(i32 2, i32 0, float %x, i32 undef)
  call void @shader.emit.vertex(i8 1)
  ret void
}
