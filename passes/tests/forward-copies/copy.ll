; INTERFACE: {'entries': [{'name': 'main', 'stage': 'geometry',
; INTERFACE:  'modes': {'geometry': {'input': 'lines', 'output': 'points', 'max_vertices': 1, 'instances': 2}}, 'varyings': [
; INTERFACE:   {'direction': 'input', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 2},
; INTERFACE:   {'direction': 'output', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 2}]}]}

; The odd elements follow the vertices. The even ones are in reverse, and stay.
; CHECK: %even = load float
; CHECK: [[ODD:%.*]] = call float @shader.input.f32(i32 0, i32 1, i32 %i)
; CHECK: @shader.output.f32(i32 1, i32 1, float [[ODD]]
define void @main() {
  %copy = alloca [4 x float]
  %x0 = call float @shader.input.f32(i32 0, i32 0, i32 0)
  %y0 = call float @shader.input.f32(i32 0, i32 1, i32 0)
  %x1 = call float @shader.input.f32(i32 0, i32 0, i32 1)
  %y1 = call float @shader.input.f32(i32 0, i32 1, i32 1)
  %at0 = getelementptr [4 x float], ptr %copy, i32 0, i32 0
  %at1 = getelementptr [4 x float], ptr %copy, i32 0, i32 1
  %at2 = getelementptr [4 x float], ptr %copy, i32 0, i32 2
  %at3 = getelementptr [4 x float], ptr %copy, i32 0, i32 3
  store float %x1, ptr %at0
  store float %y0, ptr %at1
  store float %x0, ptr %at2
  store float %y1, ptr %at3
  %i = call i32 @shader.geometry.instance()
  %twice = mul i32 %i, 2
  %next = add i32 %twice, 1
  %at_even = getelementptr [4 x float], ptr %copy, i32 0, i32 %twice
  %at_odd = getelementptr [4 x float], ptr %copy, i32 0, i32 %next
  %even = load float, ptr %at_even
  %odd = load float, ptr %at_odd
  call void @shader.output.f32(i32 1, i32 0, float %even, i32 undef)
  call void @shader.output.f32(i32 1, i32 1, float %odd, i32 undef)
  call void @shader.emit.vertex(i8 0)
  ret void
}
