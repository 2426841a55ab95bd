define void @main() {
  %id = call i32 @shader.input.i32(i32 1, i32 0, i32 undef)
  %row = call { i32, i32, i32, i32 } @shader.uniform.row.i32(i32 0, i32 0, i1 false, i32 2)
  %divisor = extractvalue { i32, i32, i32, i32 } %row, 0
  %quotient = sdiv i32 %id, %divisor
  %number = sitofp i32 %quotient to float
  call void @shader.output.f32(i32 0, i32 0, float %number, i32 undef)
  ret void
}

declare i32 @shader.input.i32(i32, i32, i32)
declare { i32, i32, i32, i32 } @shader.uniform.row.i32(i32, i32, i1, i32)
declare void @shader.output.f32(i32, i32, float, i32)

!shader.interface = !{!0}
!0 = !{i32 1, !"{
  'entries': [{'name': 'main', 'stage': 'vertex', 'varyings': [
    {'direction': 'output', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1},
    {'direction': 'input', 'meaning': 'vertex_id', 'scalar': 'u32', 'components': 1}]}],
  'resources': [{'access': 'read_only', 'binding': 'runtime_data', 'kind': {'uniforms': {'size': 16}}}]}"}
