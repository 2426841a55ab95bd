; INTERFACE: {'entries': [{'name': 'main', 'stage': 'fragment', 'varyings': [
; INTERFACE:   {'direction': 'input', 'meaning': {'location': 0}, 'scalar': 'u32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'meaning': {'target': 0}, 'scalar': 'u32', 'components': 1}]}]}
; CHECK: [[COVERAGE:%.*]] = call i32 @shader.coverage()
; CHECK: [[UNCOVERED:%.*]] = icmp eq i32 [[COVERAGE]], 0
; CHECK: [[HELPER:%.*]] = or i1 [[UNCOVERED]], %c
; CHECK: zext i1 [[HELPER]]
define void @main() {
  %id = call i32 @shader.input.i32(i32 0, i32 0, i32 undef)
  %c = icmp eq i32 %id, 1
  call void @shader.discard(i1 %c)
  %helper = call i1 @shader.is.helper.lane()
  %word = zext i1 %helper to i32
  call void @shader.output.i32(i32 1, i32 0, i32 %word, i32 undef)
  ret void
}
