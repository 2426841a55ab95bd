target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() {
  %array = alloca [2 x float]
  %index = freeze i32 4
  %element = getelementptr [2 x float], ptr %array, i32 0, i32 %index
  %number = load float, ptr %element
  call void @shader.output.f32(i32 0, i32 0, float %number, i32 undef)
  ret void
}

declare void @shader.output.f32(i32, i32, float, i32)

!shader.interface = !{!0}
!0 = !{i32 1, !"{'entries': [{'name': 'main', 'stage': 'vertex', 'varyings': [
  {'direction': 'output', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 1}]}]}"}
